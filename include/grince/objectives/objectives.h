#pragma once

// Losses on plain tensors. Each takes `anchors` and `views`, both n x d, where row i of one is the positive
// of row i of the other and its other rows are the negatives, and returns the mean loss as a scalar. A pair's
// score is s = cosine / temperature. They are differentiable once. Include LibTorch's headers to call them.

#include <functional>
#include <string>
#include <variant>

#include "grince/base/api.h"

namespace at {
class Tensor;
}

namespace grince {

/// InfoNCE (van den Oord et al., 2018): ln Z - s+, with Z = exp(s+) + the sum of exp(s-).
struct GRINCE_API InfoNce {
  double temperature = 0.2;
  bool symmetric = false;  ///< also with the roles of anchors and views swapped, and averaged

  static constexpr std::string_view name = "infonce";
  at::Tensor operator()(const at::Tensor& anchors, const at::Tensor& views) const;
};

/// Robust InfoNCE (Chuang et al., CVPR 2022): ((lambda Z)^q - exp(q s+)) / q. Tends to InfoNCE + ln lambda as
/// q goes to 0; larger q trusts hard positives less. Its value may be negative.
struct GRINCE_API Rince {
  double q = 0.1;         ///< in (0, 1]
  double lambda = 0.025;  ///< weight of the negatives, in (0, 1]
  double temperature = 0.2;
  bool symmetric = false;  ///< also with the roles of anchors and views swapped, and averaged

  static constexpr std::string_view name = "rince";
  at::Tensor operator()(const at::Tensor& anchors, const at::Tensor& views) const;
};

/// A loss of your own. The name goes into results and checkpoints.
struct GRINCE_API CustomObjective {
  std::string name;
  std::function<at::Tensor(const at::Tensor& anchors, const at::Tensor& views)> loss;

  at::Tensor operator()(const at::Tensor& anchors, const at::Tensor& views) const;
};

using Objective = std::variant<Rince, InfoNce, CustomObjective>;

}  // namespace grince
