# Formatters, linters and the type checker.
name: grince-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22
  - clang-format=22
  - clang-tools=22
  - python=3.13
  - ruff
  - mypy
