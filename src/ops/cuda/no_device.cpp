#include "base/fail.h"
#include "ops/cuda/device.h"

namespace grince::cuda {

bool is_built() { return false; }

int device_count() { return 0; }

template <class T>
void aggregate(const ops::Aggregation<T>& /*job*/, c10::Device device) {
  fail("aggregate: this build has no kernels for {}", device.str());
}

template void aggregate(const ops::Aggregation<float>&, c10::Device);
template void aggregate(const ops::Aggregation<double>&, c10::Device);

}  // namespace grince::cuda
