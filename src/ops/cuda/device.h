#pragma once

// All that the library asks of CUDA. A build has either device.cpp or no_device.cpp.

#include <c10/core/Device.h>

#include "ops/csr_view.h"

namespace grince::cuda {

bool is_built();
int device_count();

/// Runs `job`, whose memory is on `device`, on that device's current stream.
template <class T>
void aggregate(const ops::Aggregation<T>& job, c10::Device device);

}  // namespace grince::cuda
