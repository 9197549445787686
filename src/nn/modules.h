#pragma once

#include <torch/nn/module.h>

#include "grince/base/random.h"
#include "grince/nn/model.h"
#include "nn/tensor_file.h"
#include "ops/gin.h"

namespace grince {

/// A module's parameters and buffers, under `prefix`.
NamedTensors named_state(const torch::nn::Module& module, const std::string& prefix);

/// Graphs to their embeddings, before any scaling: graphs x (layers x hidden).
class GinEncoder : public torch::nn::Module {
 public:
  GinEncoder(const EncoderOptions& options, const Vocabulary& vocabulary, Random random);

  [[nodiscard]] at::Device device() const { return slot_weight_.device(); }

  /// How batches should be built for it.
  [[nodiscard]] BatchOptions batch_options(bool for_training) const;

  at::Tensor forward(const ops::DeviceBatch& batch, const ops::Normalisation& normalisation,
                     ops::Workspace& workspace) const;

 private:
  EncoderOptions options_;
  // The first layer's first weight, in two parts, is applied before the sum over neighbours. That is the
  // same map, but labels then look up rows and never become a one-hot matrix.
  at::Tensor slot_weight_;
  at::Tensor attribute_weight_;
  std::vector<ops::GinLayer> layers_;
};

/// Linear, ReLU, Linear, at one width. The loss sees its output; embeddings are taken from before it.
class ProjectionHead : public torch::nn::Module {
 public:
  ProjectionHead(Index width, Random random);

  [[nodiscard]] at::Tensor forward(const at::Tensor& embeddings) const;

 private:
  at::Tensor weight1_;
  at::Tensor bias1_;
  at::Tensor weight2_;
  at::Tensor bias2_;
};

}  // namespace grince
