#pragma once

#include <cmath>
#include <vector>

#include "ops/cuda/aggregate_threads.h"

namespace grince::test {

/// Runs every thread of every launch of `job` on the CPU, those past the end of the work too.
template <class T>
void run_grid(const ops::Aggregation<T>& job, bool backwards = false) {
  std::vector<T> partial(std::size_t(job.matrix.split.pieces) * job.width, NAN);
  cuda::for_each_launch(job, partial.data(), [&](std::uint32_t blocks, const auto& work) {
    const std::uint32_t threads = blocks * cuda::block_size;
    for (std::uint32_t i = 0; i < threads; ++i) work(backwards ? threads - 1 - i : i);
  });
}

}  // namespace grince::test
