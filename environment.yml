# What grince builds with. ./run picks the LibTorch variant for the platform (MKL is x86 only).
name: grince
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - ccache
  - libtorch=2.14.*=cpu_*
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
