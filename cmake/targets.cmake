function(grince_warnings target)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wpedantic>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${GRINCE_WARNINGS_AS_ERRORS})
endfunction()

# Settings for the project's own code. None of them reaches a program that links the library.
function(grince_own_code target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
  # Eigen must not start threads of its own inside our parallel loops.
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_PARALLELIZE)
  # pip's LibTorch exports copies of parts of libstdc++, and its std::filesystem::remove_all crashes. The real
  # library wins by coming first.
  target_link_options(${target} PRIVATE
    "$<$<LINK_LANG_AND_ID:CXX,GNU>:LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state>")
  grince_warnings(${target})
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# A part of the library. The tests link these, since the shared library hides its internals.
function(grince_objects target)
  add_library(${target} OBJECT ${ARGN})
  grince_own_code(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # A project that fetches grince and names no build type should still get the fast library.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
endfunction()

# A part that defines version() and build_id(), from the headers and the sources of the parts in ARGN.
function(grince_build_id target)
  file(GLOB_RECURSE sources include/*.h src/*.h datasets/*.h augment/*.h)
  list(FILTER sources EXCLUDE REGEX "/src/cli/[^/]*$")
  foreach(part IN LISTS ARGN)
    get_target_property(part_sources ${part} SOURCES)
    list(TRANSFORM part_sources PREPEND ${PROJECT_SOURCE_DIR}/)
    list(APPEND sources ${part_sources})
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/build_id.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DVERSION=${PROJECT_VERSION} "-DSOURCES=${sources}"
            -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
    DEPENDS ${sources}
    VERBATIM)
  grince_objects(${target} ${output})
endfunction()
