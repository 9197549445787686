#pragma once

#include <ATen/core/Tensor.h>

namespace grince {

/// What every loss of the InfoNCE family needs, for each anchor.
struct PairScores {
  at::Tensor positive;   ///< s+
  at::Tensor log_total;  ///< ln Z
};

/// With `symmetric`, the views follow as anchors too.
PairScores score_pairs(const at::Tensor& anchors, const at::Tensor& views, double temperature,
                       bool symmetric);

}  // namespace grince
