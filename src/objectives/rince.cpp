#include <ATen/TensorOperators.h>

#include <cmath>

#include "base/fail.h"
#include "grince/objectives/objectives.h"
#include "objectives/pair_scores.h"

namespace grince {

at::Tensor Rince::operator()(const at::Tensor& anchors, const at::Tensor& views) const {
  require(q > 0 && q <= 1 && lambda > 0 && lambda <= 1,
          "Rince: q and lambda must be in (0, 1], got {} and {}", q, lambda);
  const auto [positive, log_total] = score_pairs(anchors, views, temperature, symmetric);
  // Both terms tend to 1 with q, so they are subtracted without that 1.
  return ((q * (log_total + std::log(lambda))).expm1() - (q * positive).expm1()).mean() / q;
}

}  // namespace grince
