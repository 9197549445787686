#include "objectives/pair_scores.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "base/fail.h"

namespace grince {
namespace {

/// Rows of length `length`. The small constant gives an all-zero row a finite gradient.
at::Tensor scaled_to(const at::Tensor& rows, double length) {
  return rows * (((rows * rows).sum(1, /*keepdim=*/true) + 1e-12).rsqrt() * length);
}

}  // namespace

PairScores score_pairs(const at::Tensor& anchors, const at::Tensor& views, double temperature,
                       bool symmetric) {
  if (anchors.dim() != 2 || anchors.sizes() != views.sizes() || anchors.size(0) == 0) {
    fail<UsageError>("contrastive loss: expected two n x d matrices with n > 0, got {} and {}",
                     c10::str(anchors.sizes()), c10::str(views.sizes()));
  }
  require(temperature > 0, "temperature must be above 0, got {}", temperature);
  const at::Tensor scores = scaled_to(anchors, 1 / temperature).mm(scaled_to(views, 1).t());
  const at::Tensor positive = scores.diagonal();
  // As one kernel each way, log_softmax is faster than logsumexp.
  const auto log_total = [&](int dimension) { return positive - scores.log_softmax(dimension).diagonal(); };
  if (!symmetric) return {positive, log_total(1)};
  return {positive.repeat(2), at::cat({log_total(1), log_total(0)})};
}

}  // namespace grince
