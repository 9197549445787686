#pragma once

// Precompiled for the files that face LibTorch. Each still includes what it uses.

#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/nn/module.h>

#include <Eigen/Core>
