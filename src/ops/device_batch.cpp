#include "ops/device_batch.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <cstring>
#include <map>

#include "ops/row_split.h"

namespace grince::ops {
namespace {

/// Describes batches in terms of the addresses that `Memory` gives their arrays.
template <class Memory>
struct Describe {
  Memory& memory;

  CsrView operator()(const Csr& csr) const {
    return {.rows = csr.row_count(),
            .column_count = csr.column_count,
            .entries = count_of(csr.columns),
            .offsets = memory.address(csr.offsets),
            .columns = memory.address(csr.columns),
            .weights = memory.address(csr.weights),
            .tags = memory.address(csr.tags),
            .split = memory.split(csr)};
  }

  SparseOperator operator()(const SparseMap& map) const {
    const CsrView forward = (*this)(map.forward);
    return {forward, map.symmetric ? forward : (*this)(map.backward), (*this)(map.by_tag), memory.device,
            memory.owner};
  }

  DeviceBatch operator()(const Batch& batch) const {
    const auto matrix = [&](const std::vector<float>& values, std::int64_t rows) {
      return values.empty() ? at::Tensor() : memory.matrix(values, rows);
    };
    DeviceBatch placed{.lookup = (*this)(batch.lookup),
                       .attributes = matrix(batch.attributes, batch.lookup.forward.row_count()),
                       .levels = {},
                       .sizes = matrix(batch.sizes, count_of(batch.sizes)),
                       .node_count = batch.node_count};
    for (const Level& level : batch.levels) {
      placed.levels.push_back({(*this)(level.neighbours), (*this)(level.self), (*this)(level.pool),
                               matrix(level.counts, count_of(level.counts)), level.self.symmetric});
    }
    return placed;
  }
};

template <class Memory>
std::vector<DeviceBatch> describe(const std::vector<Batch>& batches, Memory& memory) {
  std::vector<DeviceBatch> placed(batches.size());
  std::ranges::transform(batches, placed.begin(), Describe<Memory>{memory});
  return placed;
}

/// Arrays where they lie.
struct HostMemory {
  std::shared_ptr<const void> owner;
  at::Device device = at::kCPU;

  static auto address(const auto& values) { return values.data(); }
  static RowSplit split(const Csr& /*csr*/) { return {}; }  // the CPU's kernels need none

  [[nodiscard]] at::Tensor matrix(const std::vector<float>& values, std::int64_t rows) const {
    return at::from_blob(
        const_cast<float*>(values.data()), {rows, std::ssize(values) / rows}, [kept = owner](void*) {},
        at::kFloat);
  }
};

/// Arrays of 4-byte values in one buffer. Before `transfer` it only notes which arrays are asked for.
class PackedMemory {
 public:
  explicit PackedMemory(at::Device target) : device(target) {}

  template <class T>
  const T* address(const std::vector<T>& values) {
    static_assert(sizeof(T) == sizeof(float));
    if (values.empty()) return nullptr;
    const auto [found, is_new] = slices_.try_emplace(values.data(), Slice{size_, std::ssize(values)});
    if (is_new) size_ += (std::ssize(values) + alignment - 1) / alignment * alignment;
    return buffer_.defined() ? static_cast<const T*>(buffer_.const_data_ptr()) + found->second.start
                             : nullptr;
  }

  RowSplit split(const Csr& csr) {
    const RowSplitPlan& plan = plans_.try_emplace(&csr, csr).first->second;
    return {plan.first_pieces.back(), count_of(plan.first_pieces) - 1, address(plan.piece_bounds),
            address(plan.first_pieces)};
  }

  at::Tensor matrix(const std::vector<float>& values, std::int64_t rows) {
    if (address(values) == nullptr) return {};
    return buffer_.narrow(0, slices_.at(values.data()).start, std::ssize(values)).view({rows, -1});
  }

  void transfer() {
    // LibTorch reuses pinned memory, but not before the copy that reads it has run.
    const at::Tensor staged =
        at::empty({size_}, at::TensorOptions(at::kFloat).pinned_memory(device.is_cuda()));
    for (const auto& [source, slice] : slices_) {
      std::memcpy(staged.mutable_data_ptr<float>() + slice.start, source, slice.size * sizeof(float));
    }
    buffer_ = staged.to(device, /*non_blocking=*/true);
    device = buffer_.device();
    owner = std::make_shared<at::Tensor>(buffer_);
  }

  at::Device device;
  std::shared_ptr<const void> owner;

 private:
  static constexpr std::int64_t alignment = 32;  // values in a GPU's cache line

  struct Slice {
    std::int64_t start;
    std::int64_t size;
  };
  std::map<const void*, Slice> slices_;
  std::map<const Csr*, RowSplitPlan> plans_;
  std::int64_t size_ = 0;
  at::Tensor buffer_;
};

}  // namespace

std::vector<DeviceBatch> place(std::vector<Batch> batches, at::Device device) {
  if (!device.is_cpu()) return pack(batches, device);
  const auto held = std::make_shared<const std::vector<Batch>>(std::move(batches));
  HostMemory memory{held};
  return describe(*held, memory);
}

std::vector<DeviceBatch> pack(const std::vector<Batch>& batches, at::Device device) {
  PackedMemory memory(device);
  describe(batches, memory);
  memory.transfer();
  return describe(batches, memory);
}

}  // namespace grince::ops
