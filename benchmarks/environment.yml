# The peer: PyTorch Geometric and scikit-learn, on the LibTorch build that grince uses.
name: grince-peer
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pytorch=2.14.*=cpu_*
  - pytorch_geometric
  - scikit-learn
