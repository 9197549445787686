#include "objectives/pair_scores.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linalg_vector_norm.h>

#include "base/fail.h"
#include "ops/autograd.h"

namespace grince {
namespace {

using ops::AutogradContext;
using ops::variable_list;

/// Rows scaled to length 1. The floor gives an all-zero row a finite gradient.
struct UnitRows {
  at::Tensor lengths;
  at::Tensor rows;

  explicit UnitRows(const at::Tensor& input)
      : lengths(at::linalg_vector_norm(input, 2, {1}, /*keepdim=*/true).clamp_min_(1e-6)),
        rows(input / lengths) {}

  /// Turns the gradient of `rows`, in place, into that of the input.
  [[nodiscard]] at::Tensor backward(const at::Tensor& gradient) const {
    return gradient.addcmul_(rows, (gradient * rows).sum(1, /*keepdim=*/true), -1).div_(lengths);
  }
};

/// Gives s+, and ln Z for each direction. At usual batch sizes the time goes into calls, not arithmetic, and
/// this gradient takes a third of those that autograd would make.
struct Scores : torch::autograd::Function<Scores> {
  struct State {
    UnitRows anchors;
    UnitRows views;
    double temperature;
    std::vector<at::Tensor> log_shares = {};
  };

  static variable_list forward(AutogradContext* context, const at::Tensor& anchors, const at::Tensor& views,
                               double temperature, int directions) {
    State state{UnitRows(anchors), UnitRows(views), temperature};
    const at::Tensor scores = state.anchors.rows.mm(state.views.rows.t()).div_(temperature);
    variable_list outputs{scores.diagonal().clone()};
    for (int direction = 0; direction < directions; ++direction) {
      state.log_shares.push_back(scores.log_softmax(1 - direction));
      outputs.push_back(outputs[0] - state.log_shares.back().diagonal());
    }
    ops::Saved<State>::put(context, std::move(state));
    return outputs;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const auto& [anchors, views, temperature, log_shares] = ops::Saved<State>::get(context);
    const at::Tensor scores = log_shares[0].exp().mul_(gradients[1].unsqueeze(1));
    if (log_shares.size() > 1) scores.addcmul_(log_shares[1].exp(), gradients[2]);
    scores.diagonal().add_(gradients[0]);
    scores.div_(temperature);
    return {anchors.backward(scores.mm(views.rows)), views.backward(scores.t().mm(anchors.rows)), {}, {}};
  }
};

}  // namespace

PairScores score_pairs(const at::Tensor& anchors, const at::Tensor& views, double temperature,
                       bool symmetric) {
  if (anchors.dim() != 2 || anchors.sizes() != views.sizes() || anchors.size(0) == 0) {
    fail<UsageError>("contrastive loss: expected two n x d matrices with n > 0, got {} and {}",
                     c10::str(anchors.sizes()), c10::str(views.sizes()));
  }
  require(temperature > 0, "temperature must be above 0, got {}", temperature);
  const variable_list scores = Scores::apply(anchors, views, temperature, symmetric ? 2 : 1);
  if (!symmetric) return {scores[0], scores[1]};
  return {scores[0].repeat(2), at::cat({scores[1], scores[2]})};
}

}  // namespace grince
