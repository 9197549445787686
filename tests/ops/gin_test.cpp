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
  const Index merged_layers = GENERATE(0, 1, 3);
  const ops::Normalisation normalisation{.by_batch = GENERATE(true, false), .momentum = 0.3};
  const bool degree = width == 33;
  CAPTURE(width, merged_layers, normalisation.by_batch);
  const auto expected = run_plain(width, 12, degree, normalisation);

  const GinProblem exact(width, 12, degree, at::kDouble);
  const double merge_up_to = exact.share_that_merges(merged_layers);
  const ops::DeviceBatch batch = exact.batch(merge_up_to);
  for (Index layer = 0; layer < GinProblem::depth; ++layer)
    CHECK((batch.level(layer).self.forward.rows < batch.node_count) == (layer < merged_layers));
  check_agree(exact.results(exact.composed(batch, normalisation)), expected, 1e-9);

  const GinProblem single(width, 12, degree, at::kFloat);
  check_agree(single.results(single.composed(single.batch(merge_up_to), normalisation)), expected,
              10 * float_tolerance);  // ATen's batch norm sums in float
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

TEST_CASE("a merged and an unmerged view share one backward pass, in either order") {
  const double first = GENERATE(0.0, 1.0);
  const GinProblem exact(5, 12, false, at::kDouble);
  const GinProblem problem(5, 12, false, at::kDouble);
  const at::Tensor one = problem.composed(problem.batch(first), {});
  const at::Tensor other = problem.composed(problem.batch(1 - first), {});
  check_agree(problem.results(one + other), exact.results(exact.plain({}) + exact.plain({})), 1e-9);
}

TEST_CASE("a batch that is packed into one buffer gives the same results") {
  const double merge_up_to = GENERATE(0.0, 0.5, 1.0);
  const GinProblem problem(5, 12, true, at::kDouble);
  const Batch batch =
      batch_of(problem.data, problem.vocabulary, {.layers = GinProblem::depth, .merge_up_to = merge_up_to});
  const std::vector<ops::DeviceBatch> packed = ops::pack({batch, batch}, at::kCPU);
  CHECK(packed[0].sizes.is_alias_of(packed[1].level(2).counts));
  check_agree(problem.results(problem.composed(packed[1], {})), run_plain(5, 12, true, {}), 1e-9);
}

}  // namespace grince::test
