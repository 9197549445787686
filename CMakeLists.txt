cmake_minimum_required(VERSION 3.25)
project(grince VERSION 0.1.0 DESCRIPTION "Graph contrastive learning" LANGUAGES CXX)

option(GRINCE_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GRINCE_WITH_DOWNLOADS "Download data sets by name, through libcurl" ON)
option(GRINCE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Everything that needs no LibTorch, and so compiles quickly.
grince_objects(grince_core
  src/base/files.cpp
  src/base/settings.cpp
  src/base/text.cpp
  src/graph/batch.cpp
  src/graph/csr.cpp
  src/graph/dataset.cpp
  src/graph/graph.cpp
  src/graph/refinement.cpp
  src/graph/vocabulary.cpp
  datasets/arrays.cpp
  datasets/download.cpp
  datasets/load.cpp
  datasets/number_table.cpp
  datasets/splits.cpp
  datasets/synthetic.cpp
  datasets/tu_files.cpp
  datasets/tudataset.cpp
  augment/attribute_mask.cpp
  augment/compose.cpp
  augment/edge_perturb.cpp
  augment/names.cpp
  augment/node_drop.cpp
  augment/subgraph.cpp
  src/eval/binary_svm.cpp
  src/eval/cpu/svm_kernels.cpp
  src/eval/cross_validation.cpp
  src/eval/kernel.cpp
  src/eval/options.cpp
  src/eval/protocol.cpp
  src/eval/subtree_kernel.cpp
  src/eval/svm.cpp
  src/ops/cpu/gin_kernels.cpp
  src/train/options.cpp
  src/experiments/benchmark.cpp
  src/experiments/published.cpp
  src/report/json.cpp
  src/report/text.cpp)
target_link_libraries(grince_core PRIVATE hwy::hwy LibArchive::LibArchive)
# The kernels keep vectors in arrays, which scalable vectors forbid; the other targets left out add nothing.
target_compile_definitions(grince_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_RVV|HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
if(GRINCE_WITH_DOWNLOADS)
  target_link_libraries(grince_core PRIVATE CURL::libcurl)
  set_property(SOURCE datasets/download.cpp PROPERTY COMPILE_DEFINITIONS GRINCE_WITH_DOWNLOADS)
endif()

grince_objects(grince_torch
  src/ops/aggregate.cpp
  src/ops/device_batch.cpp
  src/ops/gin_composed.cpp
  src/ops/gin_fused.cpp
  src/nn/model.cpp
  src/nn/model_file.cpp
  src/nn/modules.cpp
  src/nn/runtime.cpp
  src/nn/tensor_file.cpp
  src/objectives/custom.cpp
  src/objectives/info_nce.cpp
  src/objectives/pair_scores.cpp
  src/objectives/rince.cpp
  src/train/adam.cpp
  src/train/contrast.cpp
  src/train/pretrain.cpp
  src/train/trainer.cpp
  src/train/view_feed.cpp)
target_link_libraries(grince_torch PUBLIC torch)
target_precompile_headers(grince_torch PRIVATE src/torch_prelude.h)

if(GRINCE_WITH_CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    message(FATAL_ERROR "CUDA in C++20 needs CMake 3.25.2 or later")
  endif()
  target_sources(grince_torch PRIVATE src/ops/cuda/device.cpp)
  # With the core, so that no flag or header of LibTorch's reaches the kernels.
  target_sources(grince_core PRIVATE src/ops/cuda/aggregate_kernels.cu)
  set_target_properties(grince_core PROPERTIES CUDA_STANDARD 20 CUDA_VISIBILITY_PRESET hidden)
  target_compile_options(grince_core PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-warn-spills>)
  target_link_libraries(grince_core PRIVATE CUDA::cudart)
else()
  target_sources(grince_torch PRIVATE src/ops/cuda/no_device.cpp)
endif()

grince_build_id(grince_build_id grince_core grince_torch)

add_library(grince SHARED)
add_library(grince::grince ALIAS grince)
target_link_libraries(grince
  PUBLIC grince::boost Eigen3::Eigen torch
  PRIVATE $<BUILD_INTERFACE:grince_core> $<BUILD_INTERFACE:grince_torch> $<BUILD_INTERFACE:grince_build_id>)
target_compile_features(grince PUBLIC cxx_std_20)
target_include_directories(grince PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(grince PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0.${PROJECT_VERSION_MINOR})

if(PROJECT_IS_TOP_LEVEL)
  add_executable(grince_cli
    src/cli/benchmark.cpp
    src/cli/call.cpp
    src/cli/embed.cpp
    src/cli/evaluate.cpp
    src/cli/flags.cpp
    src/cli/info.cpp
    src/cli/main.cpp
    src/cli/progress.cpp
    src/cli/train.cpp)
  grince_own_code(grince_cli)
  target_link_libraries(grince_cli PRIVATE grince cxxopts::cxxopts indicators::indicators)
  target_compile_definitions(grince_cli PRIVATE CXXOPTS_NO_REGEX)
  set_target_properties(grince_cli PROPERTIES OUTPUT_NAME grince)
  include(cmake/install.cmake)
endif()

if(GRINCE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
