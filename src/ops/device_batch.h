#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "graph/batch.h"
#include "ops/csr_view.h"

namespace grince::ops {

/// A SparseMap on a device.
struct SparseOperator {
  CsrView forward;
  CsrView backward;
  CsrView by_tag;
  at::Device device = at::kCPU;
  std::shared_ptr<const void> memory;  ///< keeps the views valid
};

/// A Level on a device.
struct DeviceLevel {
  SparseOperator neighbours;
  SparseOperator self;
  SparseOperator pool;
  at::Tensor counts;  ///< rows x 1
  bool self_is_identity = false;
};

/// A Batch on a device. Copies are cheap, and share their memory.
struct DeviceBatch {
  SparseOperator lookup;
  at::Tensor attributes;  ///< undefined if there are none
  std::vector<DeviceLevel> levels;
  at::Tensor sizes;  ///< graphs x 1
  Index node_count = 0;

  [[nodiscard]] const DeviceLevel& level(Index layer) const {
    return levels[std::min(layer, count_of(levels) - 1)];
  }
};

/// Makes one step's batches usable on `device`. On the CPU they stay where they are; elsewhere they are
/// packed.
std::vector<DeviceBatch> place(std::vector<Batch> batches, at::Device device);

/// Copies all their arrays, and the splits of their long rows, into one buffer. For a GPU that is pinned, and
/// crosses in one copy on the current stream, without waiting for it.
std::vector<DeviceBatch> pack(const std::vector<Batch>& batches, at::Device device);

}  // namespace grince::ops
