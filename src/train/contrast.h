#pragma once

#include "grince/train/pretrain.h"
#include "nn/model_state.h"
#include "train/method.h"

namespace grince {

/// Two views of each graph through one encoder and head; the other graphs' views are the negatives.
class Contrast : public Method {
 public:
  /// It trains `model`'s encoder. All three must outlive it.
  Contrast(const Dataset& data, const Model::State& model, const TrainOptions& options, at::Device device);

  [[nodiscard]] Index view_count() const override { return 2; }
  [[nodiscard]] Batch make_view(Indices graphs, Index epoch, Index view) const override;
  [[nodiscard]] bool views_are_fixed() const override { return true; }
  at::Tensor loss(std::span<const ops::DeviceBatch> views) override;
  [[nodiscard]] NamedTensors state() const override;

 private:
  const Dataset& data_;
  const Model::State& model_;
  const TrainOptions& options_;
  ProjectionHead head_;
  ops::Workspace workspace_;
};

}  // namespace grince
