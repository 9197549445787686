#pragma once

#include <cuda_runtime_api.h>

#include "ops/csr_view.h"

namespace grince::cuda {

/// Queues `job`, for float or double, and returns the first launch's error, if any. `partial` has a row for
/// each piece of the matrix's long rows.
template <class T>
cudaError_t launch_aggregate(const ops::Aggregation<T>& job, T* partial, cudaStream_t stream);

}  // namespace grince::cuda
