#include "grince/objectives/objectives.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/autograd.h>

#include <cmath>

#include "support/tensors.h"

namespace grince::test {
namespace {

struct Pairs {
  Random random{0, "pairs"};
  at::Tensor anchors = random_tensor({9, 5}, random).requires_grad_();
  at::Tensor views = (anchors.detach() + random_tensor({9, 5}, random)).requires_grad_();

  [[nodiscard]] at::Tensor exp_scores(double temperature) const {
    return ((anchors / anchors.norm(2, 1, true)).mm((views / views.norm(2, 1, true)).t()) / temperature)
        .exp();
  }

  void check_same(const at::Tensor& loss, const at::Tensor& expected, double tolerance) const {
    CHECK(relative_error(loss, expected) < tolerance);
    const auto gradients = torch::autograd::grad({loss}, {anchors, views});
    const auto wanted = torch::autograd::grad({expected}, {anchors, views});
    CHECK(relative_error(gradients[0], wanted[0]) < tolerance);
    CHECK(relative_error(gradients[1], wanted[1]) < tolerance);
  }
};

}  // namespace

TEST_CASE("both losses equal a calculation by hand") {
  // The cosines are 1 and 0.6 for the first anchor, and 0 and 0.8 for the second.
  const at::Tensor anchors = 2 * at::eye(2, at::kDouble);
  const at::Tensor views = at::tensor({5.0, 0.0, 3.0, 4.0}, at::kDouble).view({2, 2});
  const double z0 = std::exp(2.0) + std::exp(1.2);
  const double z1 = std::exp(0.0) + std::exp(1.6);
  CHECK(std::abs(InfoNce{.temperature = 0.5}(anchors, views).item<double>() -
                 (std::log(z0) - 2 + std::log(z1) - 1.6) / 2) < 1e-9);
  const double rince = std::sqrt(0.1 * z0) - std::exp(1.0) + std::sqrt(0.1 * z1) - std::exp(0.8);
  CHECK(std::abs(Rince{.q = 0.5, .lambda = 0.1, .temperature = 0.5}(anchors, views).item<double>() - rince) <
        1e-9);
}

TEST_CASE("as q goes to 0 RINCE becomes InfoNCE plus ln lambda, in value and gradient, also in float") {
  const Pairs pairs;
  const Rince rince{.q = 1e-7, .lambda = 0.3};
  const auto limit = [&] { return InfoNce{}(pairs.anchors, pairs.views) + std::log(0.3); };
  pairs.check_same(rince(pairs.anchors, pairs.views), limit(), 1e-5);
  pairs.check_same(rince(pairs.anchors.to(at::kFloat), pairs.views.to(at::kFloat)), limit(), 1e-4);
}

TEST_CASE("at q = 1 RINCE is the symmetric exponential loss") {
  const Pairs pairs;
  const at::Tensor scores = pairs.exp_scores(0.2);
  const at::Tensor expected =
      (-(1 - 0.3) * scores.diagonal() + 0.3 * (scores.sum(1) - scores.diagonal())).mean();
  pairs.check_same(Rince{.q = 1, .lambda = 0.3}(pairs.anchors, pairs.views), expected, 1e-9);
}

TEST_CASE("a symmetric loss is the mean of both directions") {
  const Pairs pairs;
  const auto both_ways = [&](const auto& loss) {
    return (loss(pairs.anchors, pairs.views) + loss(pairs.views, pairs.anchors)) / 2;
  };
  pairs.check_same(Rince{.symmetric = true}(pairs.anchors, pairs.views), both_ways(Rince{}), 1e-9);
  pairs.check_same(InfoNce{.symmetric = true}(pairs.anchors, pairs.views), both_ways(InfoNce{}), 1e-9);
}

TEST_CASE("a zero embedding, a batch of one and temperature 0.005 give finite losses and gradients") {
  const Pairs pairs;
  for (const std::int64_t rows : {1, 9}) {
    for (const Objective& objective :
         {Objective(Rince{.temperature = 0.005}), Objective(InfoNce{.temperature = 0.005})}) {
      const at::Tensor anchors = pairs.anchors.detach().slice(0, 0, rows).to(at::kFloat);
      anchors[0].zero_();
      const at::Tensor views = pairs.views.detach().slice(0, 0, rows).to(at::kFloat).requires_grad_();
      const at::Tensor loss = std::visit(
          [&](const auto& function) { return function(anchors.requires_grad_(), views); }, objective);
      CHECK(std::isfinite(loss.item<float>()));
      for (const at::Tensor& gradient : torch::autograd::grad({loss}, {anchors, views}))
        CHECK(gradient.isfinite().all().item<bool>());
    }
  }
}

TEST_CASE("a loss refuses wrong shapes and parameters") {
  const Pairs pairs;
  CHECK_THROWS_AS(Rince{}(pairs.anchors, pairs.views.slice(0, 1)), UsageError);
  CHECK_THROWS_AS(Rince{.q = 0}(pairs.anchors, pairs.views), UsageError);
  CHECK_THROWS_AS(InfoNce{.temperature = 0}(pairs.anchors, pairs.views), UsageError);
}

}  // namespace grince::test
