include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/grince)
if(APPLE)
  set_target_properties(grince_cli PROPERTIES INSTALL_RPATH @loader_path/../${CMAKE_INSTALL_LIBDIR})
else()
  set_target_properties(grince_cli PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
endif()

install(TARGETS grince EXPORT grince_targets)
install(TARGETS grince_cli)
install(DIRECTORY include/grince TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT grince_targets NAMESPACE grince:: FILE grinceTargets.cmake DESTINATION ${package_dir})

configure_file(cmake/grinceConfig.cmake.in grinceConfig.cmake @ONLY)
write_basic_package_version_file(grinceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/grinceConfig.cmake
  ${PROJECT_BINARY_DIR}/grinceConfigVersion.cmake
  cmake/public_dependencies.cmake
  DESTINATION ${package_dir})
