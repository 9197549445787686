#include "ops/device_batch.h"

#include <ATen/ops/from_blob.h>

#include "base/fail.h"

namespace grince::ops {
namespace {

/// Describes host arrays as they lie.
class Placer {
 public:
  Placer(std::shared_ptr<const void> memory, at::Device device)
      : memory_(std::move(memory)), device_(device) {
    require(device.is_cpu(), "this build runs on the CPU only");
  }

  SparseOperator operator()(const SparseMap& map) const {
    return {view(map.forward), view(map.symmetric ? map.forward : map.backward), device_, memory_};
  }

  DeviceBatch operator()(const Batch& batch) const {
    DeviceBatch placed{.lookup = (*this)(batch.lookup),
                       .attributes = matrix(batch.attributes, batch.lookup.forward.row_count()),
                       .levels = {},
                       .sizes = matrix(batch.sizes, count_of(batch.sizes)),
                       .node_count = batch.node_count};
    for (const Level& level : batch.levels) {
      placed.levels.push_back({(*this)(level.neighbours), (*this)(level.self), (*this)(level.pool),
                               matrix(level.counts, count_of(level.counts))});
    }
    return placed;
  }

 private:
  static CsrView view(const Csr& csr) {
    return {csr.row_count(),    csr.column_count,   count_of(csr.columns),
            csr.offsets.data(), csr.columns.data(), csr.weights.data()};
  }

  [[nodiscard]] at::Tensor matrix(const std::vector<float>& values, std::int64_t rows) const {
    if (values.empty()) return {};
    return at::from_blob(
        const_cast<float*>(values.data()), {rows, std::ssize(values) / rows}, [kept = memory_](void*) {},
        at::TensorOptions(device_).dtype(at::kFloat));
  }

  std::shared_ptr<const void> memory_;
  at::Device device_;
};

}  // namespace

std::vector<DeviceBatch> place(std::vector<Batch> batches, at::Device device) {
  const auto held = std::make_shared<const std::vector<Batch>>(std::move(batches));
  std::vector<DeviceBatch> placed(held->size());
  std::ranges::transform(*held, placed.begin(), Placer(held, device));
  return placed;
}

SparseOperator place(SparseMap map, at::Device device) {
  const auto held = std::make_shared<const SparseMap>(std::move(map));
  return Placer(held, device)(*held);
}

}  // namespace grince::ops
