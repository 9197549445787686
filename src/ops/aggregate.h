#pragma once

#include "ops/device_batch.h"

namespace grince::ops {

/// The product of a sparse matrix (rows x columns) and `x` (columns x width), differentiable in `x`. Message
/// passing, the first layer's look-up and the readout are all this. The gradient is the product with the
/// transpose, so no sum depends on timing.
at::Tensor aggregate(const SparseOperator& matrix, const at::Tensor& x);

}  // namespace grince::ops
