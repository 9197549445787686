#include "ops/cuda/device.h"

#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAFunctions.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

#include "ops/cuda/aggregate_kernels.h"

namespace grince::cuda {

bool is_built() { return true; }

int device_count() { return c10::cuda::device_count(); }

template <class T>
void aggregate(const ops::Aggregation<T>& job, c10::Device device) {
  const c10::cuda::CUDAGuard guard(device);
  // Freed at once, which is safe: the allocator hands it on only to later work of the same stream.
  const at::Tensor partial = at::empty({job.matrix.split.pieces, job.width},
                                       at::TensorOptions(device).dtype(c10::CppTypeToScalarType<T>::value));
  C10_CUDA_CHECK(launch_aggregate(job, partial.mutable_data_ptr<T>(), c10::cuda::getCurrentCUDAStream()));
}

template void aggregate(const ops::Aggregation<float>&, c10::Device);
template void aggregate(const ops::Aggregation<double>&, c10::Device);

}  // namespace grince::cuda
