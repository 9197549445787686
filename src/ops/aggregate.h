#pragma once

#include "ops/device_batch.h"

namespace grince::ops {

/// The product of a sparse matrix (rows x columns) and `x` (columns x width), differentiable in `x`. Message
/// passing, the first layer's look-up and the readout are all this. The gradient is the product with the
/// transpose, so no sum depends on timing.
at::Tensor aggregate(const SparseOperator& matrix, const at::Tensor& x);

/// The same with edge features, as in GINE: an entry adds weight x relu(x[column] + edges[tag]). `edges` has
/// a row for each edge type, or for each edge, and gets a gradient too.
at::Tensor aggregate(const SparseOperator& matrix, const at::Tensor& x, const at::Tensor& edges);

}  // namespace grince::ops
