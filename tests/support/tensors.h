#pragma once

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>

#include <span>

#include "grince/base/random.h"

// LibTorch's logging defines a CHECK of its own.
#undef CHECK
#include <catch2/catch_test_macros.hpp>

namespace grince::test {

/// Standard normal, in double.
inline at::Tensor random_tensor(at::IntArrayRef shape, Random& random) {
  at::Tensor tensor = at::empty(shape, at::kDouble);
  for (double& value : std::span(tensor.mutable_data_ptr<double>(), tensor.numel())) value = random.normal();
  return tensor;
}

/// The largest difference, relative to the largest expected value or to `floor`. NaN if anything is.
inline double relative_error(const at::Tensor& actual, const at::Tensor& expected, double floor = 1e-3) {
  REQUIRE(actual.sizes().vec() == expected.sizes().vec());
  const at::Tensor wanted = expected.detach().cpu().to(at::kDouble);
  return (actual.detach().cpu() - wanted).abs().max().item<double>() /
         (wanted.abs().max().item<double>() + floor);
}

}  // namespace grince::test
