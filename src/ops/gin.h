#pragma once

#include <span>

#include "ops/device_batch.h"
#include "ops/workspace.h"

namespace grince::ops {

/// One GIN layer (Xu et al., ICLR 2019): with s = (1 + epsilon) x + the sum of the neighbours' x,
/// x' = batch_norm(relu(weight2 relu(weight1 s + bias1) + bias2)). Weights are out x in, as in PyTorch.
struct GinLayer {
  at::Tensor epsilon;  ///< undefined for 0
  at::Tensor weight1;  ///< undefined if the input has been multiplied by it already
  at::Tensor bias1;
  at::Tensor weight2;
  at::Tensor bias2;
  at::Tensor norm_weight;
  at::Tensor norm_bias;
  at::Tensor running_mean;
  at::Tensor running_variance;
};

/// Which statistics batch norm uses. Those of a batch count nodes, not merged rows.
struct Normalisation {
  static constexpr double variance_floor = 1e-5;

  bool by_batch = true;   ///< else by the running statistics, which then stay as they are
  double momentum = 0.1;  ///< the batch's share in the running statistics
};

/// Runs `layers` on `input` (the batch's input rows x width), and returns each graph's sum over its nodes
/// after every layer, side by side: graphs x (layers x width).
///
/// This is the definition, in `aggregate` and ATen calls, for any device and for double.
at::Tensor gin_composed(const DeviceBatch& batch, const at::Tensor& input, std::span<const GinLayer> layers,
                        const Normalisation& normalisation);

/// The same for float on the CPU, tile by tile through the cache. `workspace` must outlive the backward pass.
at::Tensor gin_fused(const DeviceBatch& batch, const at::Tensor& input, std::span<const GinLayer> layers,
                     const Normalisation& normalisation, Workspace& workspace);

/// Turns the variance of a batch into the unbiased one, which the running statistics hold.
inline double unbiasing_factor(Index nodes) { return nodes > 1 ? nodes / (nodes - 1.0) : 1.0; }

}  // namespace grince::ops
