#pragma once

#include <span>
#include <vector>

#include "nn/tensor_file.h"
#include "ops/device_batch.h"

namespace grince {

/// What the training loop trains. A new method is a new subclass, never a branch in the loop.
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  [[nodiscard]] virtual Index view_count() const = 0;

  /// One view of a step's graphs. It runs on any thread, ahead of its step.
  [[nodiscard]] virtual Batch make_view(Indices graphs, Index epoch, Index view) const = 0;

  /// Whether views owe nothing to what `after_epoch` does, so that they may be made an epoch early.
  [[nodiscard]] virtual bool views_are_fixed() const { return false; }

  virtual at::Tensor loss(std::span<const ops::DeviceBatch> views) = 0;

  virtual void after_step() {}
  virtual void after_epoch() {}

  /// All that a checkpoint must hold of it. The optimiser moves those that require gradients.
  [[nodiscard]] virtual NamedTensors state() const = 0;
};

}  // namespace grince
