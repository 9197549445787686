#pragma once

#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

#include "ops/aggregate.h"
#include "ops/sparse_cases.h"
#include "support/tensors.h"

namespace grince::test {

inline Batch batch_with(const SparseMap& map) {
  Batch batch;
  batch.lookup = map;
  return batch;
}

/// Holds `aggregate`, with and without edge features, against ATen's gathers and scatters in double.
inline void check_aggregate(std::int64_t width, const at::TensorOptions& options) {
  const SparseMap map = random_sparse(awkward_rows);
  const Csr& csr = map.forward;
  const ops::SparseOperator matrix = ops::place({batch_with(map)}, options.device()).front().lookup;
  std::vector<Index> rows;
  for (Index row = 0; row < csr.row_count(); ++row) rows.insert(rows.end(), csr.row(row).size(), row);
  const auto indices = [](const std::vector<Index>& values) { return at::tensor(values, at::kLong); };

  Random random(0, "test");
  const at::Tensor x =
      random_tensor({width, csr.column_count}, random).t().requires_grad_();  // not contiguous
  const at::Tensor edges = random_tensor({map.by_tag.row_count(), width}, random).requires_grad_();
  const at::Tensor upstream = random_tensor({csr.row_count(), width}, random);
  const double tolerance = options.dtype() == at::kDouble ? 1e-12 : 1e-5;
  for (const bool with_edges : {false, true}) {
    CAPTURE(width, with_edges);
    at::Tensor messages = x.index_select(0, indices(csr.columns));
    if (with_edges) messages = (messages + edges.index_select(0, indices(csr.tags))).relu();
    const at::Tensor expected =
        at::zeros(upstream.sizes(), at::kDouble)
            .index_add(0, indices(rows), messages * at::tensor(csr.weights).unsqueeze(1));
    const at::Tensor actual = with_edges ? ops::aggregate(matrix, x.to(options), edges.to(options))
                                         : ops::aggregate(matrix, x.to(options));
    CHECK(relative_error(actual, expected) < tolerance);

    const std::vector<at::Tensor> inputs = with_edges ? std::vector{x, edges} : std::vector{x};
    const auto gradients = torch::autograd::grad({actual}, inputs, {upstream.to(options)});
    const auto wanted = torch::autograd::grad({expected}, inputs, {upstream});
    for (std::size_t i = 0; i < inputs.size(); ++i)
      CHECK(relative_error(gradients[i], wanted[i]) < tolerance);
  }
}

}  // namespace grince::test
