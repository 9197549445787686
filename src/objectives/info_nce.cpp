#include <ATen/TensorOperators.h>

#include "grince/objectives/objectives.h"
#include "objectives/pair_scores.h"

namespace grince {

at::Tensor InfoNce::operator()(const at::Tensor& anchors, const at::Tensor& views) const {
  const auto [positive, log_total] = score_pairs(anchors, views, temperature, symmetric);
  return (log_total - positive).mean();
}

}  // namespace grince
