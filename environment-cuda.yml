# What ./run --cuda builds with. No GPU is needed to build.
name: grince-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - ccache
  - libtorch=2.10.*=cuda130_mkl*
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcublas-dev
  - libcusparse-dev
  - libcusolver-dev
  - llvm-openmp
  - libboost-headers
  - eigen>=3.4
  - libhwy>=1.2
  - libarchive
  - libcurl
  - nlohmann_json
  - fmt
  - indicators
  - cxxopts>=3.2
  - catch2=3
  - libsvm
