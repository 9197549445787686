# What the public headers need. Both the build and the installed package include this.

# A LibTorch with CUDA reads this list, and not CMAKE_CUDA_ARCHITECTURES. Newer cards compile the PTX.
if(NOT DEFINED TORCH_CUDA_ARCH_LIST AND NOT DEFINED ENV{TORCH_CUDA_ARCH_LIST})
  set(TORCH_CUDA_ARCH_LIST "8.0;9.0+PTX")
endif()
find_package(Torch REQUIRED)
if(Torch_VERSION VERSION_LESS 2.10)
  message(FATAL_ERROR "grince needs LibTorch 2.10 or later, and found ${Torch_VERSION}")
endif()

find_package(Eigen3 3.4...5 REQUIRED NO_MODULE)

# Headers are all that Boost.Graph needs here, and packages of them alone have no CMake files.
if(NOT TARGET grince::boost)
  find_path(GRINCE_BOOST_INCLUDE_DIR boost/graph/graph_traits.hpp REQUIRED)
  add_library(grince::boost INTERFACE IMPORTED)
  target_include_directories(grince::boost INTERFACE ${GRINCE_BOOST_INCLUDE_DIR})
endif()
