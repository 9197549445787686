#include "ops/cuda/aggregate_kernels.h"
#include "ops/cuda/aggregate_threads.h"

namespace grince::cuda {
namespace {

template <class Work>
__global__ void __launch_bounds__(block_size) run_threads(const Work work) {
  work(blockIdx.x * block_size + threadIdx.x);
}

}  // namespace

template <class T>
cudaError_t launch_aggregate(const ops::Aggregation<T>& job, T* partial, cudaStream_t stream) {
  cudaError_t status = cudaSuccess;
  for_each_launch(job, partial, [&](std::uint32_t blocks, const auto& work) {
    if (status == cudaSuccess && work.threads() > max_threads) status = cudaErrorInvalidConfiguration;
    if (status != cudaSuccess) return;
    run_threads<<<blocks, block_size, 0, stream>>>(work);
    status = cudaGetLastError();
  });
  return status;
}

template cudaError_t launch_aggregate(const ops::Aggregation<float>&, float*, cudaStream_t);
template cudaError_t launch_aggregate(const ops::Aggregation<double>&, double*, cudaStream_t);

}  // namespace grince::cuda
