#include <ATen/TensorOperators.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/native_batch_norm.h>

#include "ops/aggregate.h"
#include "ops/gin.h"

namespace grince::ops {
namespace {

at::Tensor batch_norm(const at::Tensor& y, const at::Tensor& counts, Index nodes, const GinLayer& layer,
                      const Normalisation& normalisation) {
  // Where no row needs a weight, ATen's one kernel saves a GPU some thirty launches.
  if (!normalisation.by_batch || (y.size(0) == nodes && nodes > 1)) {
    return std::get<0>(at::native_batch_norm(y, layer.norm_weight, layer.norm_bias, layer.running_mean,
                                             layer.running_variance, normalisation.by_batch,
                                             normalisation.momentum, Normalisation::variance_floor));
  }
  const at::Tensor shares = counts.to(y.scalar_type()) / nodes;
  const at::Tensor mean = (y * shares).sum(0);
  const at::Tensor centred = y - mean;
  const at::Tensor variance = (centred.square() * shares).sum(0);
  // Out of autograd's sight: the branch above saves both for another view's gradient, which never reads them.
  layer.running_mean.variable_data().lerp_(mean.detach(), normalisation.momentum);
  layer.running_variance.variable_data().lerp_(variance.detach() * unbiasing_factor(nodes),
                                               normalisation.momentum);
  return at::addcmul(layer.norm_bias, centred,
                     layer.norm_weight * (variance + Normalisation::variance_floor).rsqrt());
}

}  // namespace

at::Tensor gin_composed(const DeviceBatch& batch, const at::Tensor& input, std::span<const GinLayer> layers,
                        const Normalisation& normalisation) {
  std::vector<at::Tensor> pooled;
  at::Tensor x = input;
  for (const GinLayer& layer : layers) {
    const DeviceLevel& level = batch.level(count_of(pooled));
    const at::Tensor own = level.self_is_identity ? x : aggregate(level.self, x);
    const at::Tensor sum =
        aggregate(level.neighbours, x) + (layer.epsilon.defined() ? own * (1 + layer.epsilon) : own);
    const at::Tensor hidden =
        (layer.weight1.defined() ? at::linear(sum, layer.weight1, layer.bias1) : sum + layer.bias1).relu();
    const at::Tensor y = at::linear(hidden, layer.weight2, layer.bias2).relu();
    x = batch_norm(y, level.counts, batch.node_count, layer, normalisation);
    pooled.push_back(aggregate(level.pool, x));
  }
  return at::cat(pooled, 1);
}

}  // namespace grince::ops
