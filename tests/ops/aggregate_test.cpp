#include "ops/aggregate_problem.h"
// After the header above, which settles whose CHECK it is.
#include <catch2/generators/catch_generators.hpp>

#include "ops/cuda_grid.h"
#include "support/graphs.h"

namespace grince::test {

TEST_CASE("aggregate and its gradients equal gathers and scatters, with and without edge features") {
  check_aggregate(GENERATE(1, 7, 8, 31, 57), GENERATE(at::kFloat, at::kDouble));
}

TEST_CASE("aggregate refuses operands that do not fit its matrix") {
  const SparseMap map = random_sparse(awkward_rows);
  const auto placed = ops::place({batch_with(map), batch_with({map.forward})}, at::kCPU);
  const at::Tensor x = at::zeros({37, 2}, at::kFloat).requires_grad_();
  CHECK_THROWS_AS(ops::aggregate(placed[0].lookup, x.slice(0, 1)), UsageError);
  CHECK_THROWS_AS(ops::aggregate(placed[0].lookup, x, at::zeros({4, 3}, at::kFloat)), UsageError);
  CHECK_THROWS_AS(ops::aggregate(placed[1].lookup, x, at::zeros({4, 2}, at::kFloat)), UsageError);
  CHECK_THROWS_AS(ops::aggregate(placed[1].lookup, x).sum().backward(), UsageError);
}

TEST_CASE("on a packed batch the CUDA threads give the CPU's look-up, messages and readout, both ways") {
  const Dataset data = random_graphs(Random(0, "test"), 200);
  const Batch batch = batch_of(data, Vocabulary::fit(data, {.degree = true}),
                               {.layers = 3, .merge_up_to = GENERATE(0.0, 0.5, 1.0)});
  const ops::DeviceBatch packed = ops::pack({batch}, at::kCPU).front();
  std::vector maps{packed.lookup};
  for (const ops::DeviceLevel& level : packed.levels)
    maps.insert(maps.end(), {level.neighbours, level.self, level.pool});

  Random random(0, "values");
  Index long_rows = 0;
  for (const ops::SparseOperator& map : maps) {
    for (const ops::CsrView& matrix : {map.forward, map.backward}) {
      const at::Tensor x = random_tensor({matrix.column_count, 12}, random).to(at::kFloat);
      const at::Tensor out = at::empty({matrix.rows, 12}, at::kFloat).fill_(NAN);
      run_grid<float>({matrix, 12, out.mutable_data_ptr<float>(), x.const_data_ptr<float>()});
      CHECK(relative_error(out, ops::aggregate({matrix, {}, {}, at::kCPU, nullptr}, x)) < 1e-5);
      long_rows += matrix.split.long_rows;
    }
  }
  CHECK(long_rows > 0);
}

}  // namespace grince::test
