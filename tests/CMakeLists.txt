find_package(Catch2 3.3 REQUIRED)
find_package(Threads REQUIRED)
find_library(GRINCE_LIBSVM svm REQUIRED)
include(Catch)

grince_objects(grince_torch_tests
  nn/model_test.cpp
  objectives/objectives_test.cpp
  ops/aggregate_test.cpp
  ops/gin_test.cpp
  ops/gpu_test.cpp
  train/pretrain_test.cpp
  train/view_feed_test.cpp)
target_link_libraries(grince_torch_tests PUBLIC Catch2::Catch2 hwy::hwy torch)
target_precompile_headers(grince_torch_tests REUSE_FROM grince_torch)

add_executable(grince_tests
  support/files.cpp
  support/graphs.cpp
  augment/augment_test.cpp
  base/base_test.cpp
  cli/cli_test.cpp
  datasets/arrays_test.cpp
  datasets/download_test.cpp
  datasets/real_data_test.cpp
  datasets/tudataset_test.cpp
  eval/cross_validation_test.cpp
  eval/svm_test.cpp
  experiments/benchmark_test.cpp
  graph/batch_test.cpp
  graph/boost_test.cpp
  graph/graph_test.cpp)
grince_own_code(grince_tests)
target_link_libraries(grince_tests PRIVATE
  grince_core grince_torch grince_build_id grince_torch_tests grince::boost
  Catch2::Catch2WithMain LibArchive::LibArchive Threads::Threads ${GRINCE_LIBSVM})
add_dependencies(grince_tests grince_cli)

foreach(target grince_tests grince_torch_tests)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS
  GRINCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GRINCE_PROGRAM="$<TARGET_FILE:grince_cli>")
if(GRINCE_WITH_DOWNLOADS)
  set_property(SOURCE datasets/download_test.cpp PROPERTY COMPILE_DEFINITIONS GRINCE_WITH_DOWNLOADS)
endif()

catch_discover_tests(grince_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

# The CUDA kernels' threads on the CPU, where AddressSanitizer sees every load and store that they make.
add_executable(grince_kernel_tests ops/cuda_threads_test.cpp ${PROJECT_SOURCE_DIR}/src/graph/csr.cpp)
grince_own_code(grince_kernel_tests)
target_include_directories(grince_kernel_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(grince_kernel_tests PRIVATE Catch2::Catch2WithMain)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(grince_kernel_tests PRIVATE -O1 ${sanitizers})
target_link_options(grince_kernel_tests PRIVATE ${sanitizers})
catch_discover_tests(grince_kernel_tests DISCOVERY_MODE PRE_TEST)

add_test(NAME "a program outside the checkout trains through the installed package"
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.sh installed ${PROJECT_BINARY_DIR}
          -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}"
          "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
