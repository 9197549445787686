#include "nn/modules.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include <cmath>

#include "ops/aggregate.h"

namespace grince {
namespace {

/// Xavier's uniform weights for a map with `fan` inputs and outputs together.
at::Tensor xavier(Index rows, Index columns, Index fan, Random& random) {
  at::Tensor weights = at::empty({rows, columns}, at::kFloat);
  const double bound = std::sqrt(6.0 / fan);
  for (float& weight : std::span(weights.mutable_data_ptr<float>(), weights.numel())) {
    weight = static_cast<float>(bound * (2 * random.uniform() - 1));
  }
  return weights;
}

at::Tensor square_xavier(Index width, Random& random) { return xavier(width, width, 2 * width, random); }
at::Tensor zeros(at::IntArrayRef shape) { return at::zeros(shape, at::kFloat); }
at::Tensor ones(at::IntArrayRef shape) { return at::ones(shape, at::kFloat); }

}  // namespace

NamedTensors named_state(const torch::nn::Module& module, const std::string& prefix) {
  NamedTensors state;
  for (const auto& item : module.named_parameters()) state[prefix + item.key()] = item.value();
  for (const auto& item : module.named_buffers()) state[prefix + item.key()] = item.value();
  return state;
}

GinEncoder::GinEncoder(const EncoderOptions& options, const Vocabulary& vocabulary, Random random)
    : options_(options) {
  const Index width = options.hidden;
  const Index fan = vocabulary.slot_count() + vocabulary.attribute_count() + width;
  const at::Tensor slots = xavier(vocabulary.slot_count(), width, fan, random);
  for (const Index slot : vocabulary.unknown_slots())
    slots[slot].zero_();  // no training graph will reach them
  slot_weight_ = register_parameter("slot_weight", slots);
  if (vocabulary.attribute_count() > 0) {
    attribute_weight_ =
        register_parameter("attribute_weight", xavier(vocabulary.attribute_count(), width, fan, random));
  }

  for (Index index = 0; index < options.layers; ++index) {
    const auto module = register_module(fmt::format("layer{}", index), std::make_shared<Module>());
    ops::GinLayer& layer = layers_.emplace_back();
    if (options.learn_epsilon) layer.epsilon = module->register_parameter("epsilon", zeros({}));
    if (index > 0) layer.weight1 = module->register_parameter("weight1", square_xavier(width, random));
    layer.bias1 = module->register_parameter("bias1", zeros(width));
    layer.weight2 = module->register_parameter("weight2", square_xavier(width, random));
    layer.bias2 = module->register_parameter("bias2", zeros(width));
    layer.norm_weight = module->register_parameter("norm_weight", ones(width));
    layer.norm_bias = module->register_parameter("norm_bias", zeros(width));
    layer.running_mean = module->register_buffer("running_mean", zeros(width));
    layer.running_variance = module->register_buffer("running_variance", ones(width));
  }
}

BatchOptions GinEncoder::batch_options(bool for_training) const {
  // Merging costs the CPU the same at any width, while the rows that it saves cost more in wide layers. On a
  // GPU narrow layers cost launches, not rows, and merged ones need more launches.
  const double worthwhile = options_.hidden > 64 ? 0.9 : device().is_cpu() ? 0.65 : 0;
  return {.layers = options_.layers, .merge_up_to = worthwhile, .for_training = for_training};
}

at::Tensor GinEncoder::forward(const ops::DeviceBatch& batch, const ops::Normalisation& normalisation,
                               ops::Workspace& workspace) const {
  at::Tensor input = ops::aggregate(batch.lookup, slot_weight_);
  if (attribute_weight_.defined()) input = input.addmm(batch.attributes, attribute_weight_);
  const at::Tensor sums = input.is_cpu() ? ops::gin_fused(batch, input, layers_, normalisation, workspace)
                                         : ops::gin_composed(batch, input, layers_, normalisation);
  return options_.readout == Readout::mean ? sums / batch.sizes : sums;
}

ProjectionHead::ProjectionHead(Index width, Random random)
    : weight1_(register_parameter("weight1", square_xavier(width, random))),
      bias1_(register_parameter("bias1", zeros(width))),
      weight2_(register_parameter("weight2", square_xavier(width, random))),
      bias2_(register_parameter("bias2", zeros(width))) {}

at::Tensor ProjectionHead::forward(const at::Tensor& embeddings) const {
  return at::linear(at::linear(embeddings, weight1_, bias1_).relu(), weight2_, bias2_);
}

}  // namespace grince
