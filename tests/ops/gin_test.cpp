#include <hwy/highway.h>

#include "ops/gin_problem.h"
// After the support header, which settles whose CHECK it is.
#include <catch2/generators/catch_generators.hpp>

#include "grince/nn/runtime.h"

namespace grince::test {
namespace {

constexpr double float_tolerance = 5e-4;  // of float against double, through three batch norms

GinProblem::Results run_fused(const GinProblem& problem, double merge_up_to,
                              const ops::Normalisation& normalisation) {
  ops::Workspace workspace;
  const ops::DeviceBatch batch = problem.batch(merge_up_to);
  return problem.results(ops::gin_fused(batch, ops::aggregate(batch.lookup, problem.table), problem.layers,
                                        normalisation, workspace));
}

GinProblem::Results run_plain(Index width, Index graphs, bool degree,
                              const ops::Normalisation& normalisation) {
  const GinProblem exact(width, graphs, degree, at::kDouble);
  return exact.results(exact.plain(normalisation));
}

}  // namespace

TEST_CASE("fused and composed layers, merged or not, agree with plain ATen calls") {
  const Index width = GENERATE(1, 31, 32, 33, 300);
  const double merge_up_to = GENERATE(0.0, 0.5, 1.0);
  const ops::Normalisation normalisation{.by_batch = GENERATE(true, false), .momentum = 0.3};
  const bool degree = width == 33;
  CAPTURE(width, merge_up_to, normalisation.by_batch);
  const auto expected = run_plain(width, 12, degree, normalisation);

  const GinProblem exact(width, 12, degree, at::kDouble);
  const ops::DeviceBatch batch = exact.batch(merge_up_to);
  // The three settings must really differ: none merged, the first layer but not the last, all.
  CHECK((batch.level(0).self.forward.rows < batch.node_count) == (merge_up_to > 0));
  CHECK((batch.level(2).self.forward.rows < batch.node_count) == (merge_up_to == 1));
  check_agree(exact.results(exact.composed(batch, normalisation)), expected, 1e-9);

  const GinProblem single(width, 12, degree, at::kFloat);
  check_agree(single.results(single.composed(single.batch(merge_up_to), normalisation)), expected,
              float_tolerance);
  check_agree(run_fused(GinProblem(width, 12, degree, at::kFloat), merge_up_to, normalisation), expected,
              float_tolerance);
}

TEST_CASE(
    "the fused layer is right on any number of threads, and with each instruction set of this machine") {
  const auto expected = run_plain(24, 150, false, {});
  const int threads = threads_in_use();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int count : {1, 3}) {
      CAPTURE(hwy::TargetName(target), count);
      use_threads(count);
      for (const double merge_up_to : {0.0, 1.0})
        check_agree(run_fused(GinProblem(24, 150, false, at::kFloat), merge_up_to, {}), expected,
                    float_tolerance);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  use_threads(threads);
}

TEST_CASE("the composed layer's gradients equal finite differences") {
  const GinProblem problem(4, 6, true, at::kDouble);
  const ops::DeviceBatch batch = problem.batch(GENERATE(0.0, 1.0));
  const std::vector<at::Tensor> gradients = problem.results(problem.composed(batch, {})).gradients;
  const c10::NoGradGuard no_gradients;
  for (std::size_t which = 0; which < gradients.size(); ++which) {
    const at::Tensor& parameter = problem.parameters[which];
    std::vector<double> differences;
    for (double& value : std::span(parameter.mutable_data_ptr<double>(), parameter.numel())) {
      const auto loss_at = [&, centre = value](double step) {
        value = centre + step;
        const auto loss = (problem.composed(batch, {}) * problem.output_weights).sum().item<double>();
        value = centre;
        return loss;
      };
      differences.push_back((loss_at(1e-6) - loss_at(-1e-6)) / 2e-6);
    }
    CAPTURE(which);
    CHECK(relative_error(gradients[which].flatten(), at::tensor(differences, at::kDouble), 1) < 1e-6);
  }
}

TEST_CASE("aggregate is a sparse product, with empty rows and at any width") {
  const std::int64_t width = GENERATE(1, 7, 8, 31, 57);
  const Csr sparse{
      .column_count = 3, .offsets = {0, 0, 3, 4}, .columns = {2, 0, 2, 1}, .weights = {1, 2, 3, -1}};
  const at::Tensor dense = at::tensor({0., 0., 0., 2., 0., 4., 0., -1., 0.}, at::kDouble).view({3, 3});
  const ops::SparseOperator matrix = ops::place({sparse, transpose(sparse)}, at::kCPU);
  Random random(0, "test");
  const at::Tensor x = random_tensor({width, 3}, random).t().requires_grad_();
  const at::Tensor weights = random_tensor({3, width}, random);
  CHECK(relative_error(ops::aggregate(matrix, x.to(at::kFloat)), dense.mm(x)) < 1e-6);
  CHECK(relative_error(torch::autograd::grad({ops::aggregate(matrix, x)}, {x}, {weights})[0],
                       dense.t().mm(weights)) < 1e-12);
  CHECK_THROWS_AS(ops::aggregate(matrix, x.slice(0, 1)), UsageError);
}

}  // namespace grince::test
