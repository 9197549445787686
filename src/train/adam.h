#pragma once

#include <vector>

#include "nn/tensor_file.h"

namespace grince {

/// Adam (Kingma and Ba, ICLR 2015) on flat buffers, so that a step is one fused call.
class Adam {
 public:
  /// Moves those of `tensors` that require gradients into one buffer, which they then view.
  Adam(const NamedTensors& tensors, double learning_rate);

  void step(const at::Tensor& loss);

  [[nodiscard]] NamedTensors state() const;

 private:
  std::vector<at::Tensor> parameters_;
  double learning_rate_;
  at::Tensor values_;
  at::Tensor gradients_;
  at::Tensor first_moments_;
  at::Tensor second_moments_;
  at::Tensor steps_;
};

}  // namespace grince
