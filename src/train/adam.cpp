#include "train/adam.h"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>

namespace grince {
namespace {

std::vector<at::Tensor> flattened(std::vector<at::Tensor> tensors) {
  for (at::Tensor& tensor : tensors) tensor = tensor.reshape(-1);
  return tensors;
}

}  // namespace

Adam::Adam(const NamedTensors& tensors, double learning_rate) : learning_rate_(learning_rate) {
  const c10::NoGradGuard no_gradients;
  for (const auto& [name, tensor] : tensors) {
    if (tensor.requires_grad()) parameters_.push_back(tensor);
  }
  // Odd sizes go last, so that the others start where vector loads can.
  std::ranges::stable_partition(parameters_,
                                [](const at::Tensor& tensor) { return tensor.numel() % 4 == 0; });
  values_ = at::cat(flattened(parameters_));
  std::int64_t offset = 0;
  for (const at::Tensor& parameter : parameters_) {
    parameter.set_data(values_.narrow(0, offset, parameter.numel()).view(parameter.sizes()));
    offset += parameter.numel();
  }
  gradients_ = at::zeros_like(values_);
  first_moments_ = at::zeros_like(values_);
  second_moments_ = at::zeros_like(values_);
  steps_ = at::zeros({}, values_.options());
}

void Adam::step(const at::Tensor& loss) {
  at::cat_out(gradients_, flattened(torch::autograd::grad({loss}, parameters_)));
  steps_.add_(1);
  at::_fused_adam_({values_}, {gradients_}, {first_moments_}, {second_moments_}, {}, {steps_}, learning_rate_,
                   /*beta1=*/0.9, /*beta2=*/0.999, /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false,
                   /*maximize=*/false);
}

NamedTensors Adam::state() const {
  return {{"adam.first_moments", first_moments_},
          {"adam.second_moments", second_moments_},
          {"adam.steps", steps_}};
}

}  // namespace grince
