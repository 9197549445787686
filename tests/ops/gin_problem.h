#pragma once

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

#include <cmath>

#include "ops/aggregate.h"
#include "ops/gin.h"
#include "support/graphs.h"
#include "support/tensors.h"

namespace grince::test {

/// Seeded graphs and weights for three GIN layers, and several ways to run them.
struct GinProblem {
  static constexpr Index depth = 3;

  Dataset data;
  Vocabulary vocabulary;
  at::Tensor table;
  std::vector<ops::GinLayer> layers;
  std::vector<at::Tensor> parameters;
  at::Tensor output_weights;  ///< make the output one number

  GinProblem(Index width, Index graphs, bool degree, const at::TensorOptions& options)
      : data(random_graphs(Random(width, "graphs"), graphs)),
        vocabulary(Vocabulary::fit(data, {.degree = degree})) {
    Random random(width, "weights");
    const auto draw = [&](at::IntArrayRef shape, double scale, double centre = 0) {
      return (random_tensor(shape, random) * scale + centre).to(at::kFloat).to(options);
    };
    const auto learn = [&](const at::Tensor& values) {
      return parameters.emplace_back(values.requires_grad_());
    };
    table = learn(draw({vocabulary.slot_count(), width}, 1));
    const double scale = 1 / std::sqrt(width);
    for (Index layer = 0; layer < depth; ++layer) {
      layers.push_back({.epsilon = layer == 1 ? at::Tensor() : learn(draw({}, 0.3)),
                        .weight1 = layer == 0 ? at::Tensor() : learn(draw({width, width}, scale)),
                        .bias1 = learn(draw(width, 0.3, 0.3)),
                        .weight2 = learn(draw({width, width}, scale, width == 1 ? 2 : 0)),
                        .bias2 = learn(draw(width, 0.3, 0.3)),
                        .norm_weight = learn(draw(width, 0.2, 1)),
                        .norm_bias = learn(draw(width, 0.3)),
                        .running_mean = draw(width, 0.3),
                        .running_variance = draw(width, 0.1, 2)});
    }
    output_weights = draw({graphs, std::int64_t{depth} * width}, 1);
  }

  [[nodiscard]] ops::DeviceBatch batch(double merge_up_to) const {
    return ops::place({batch_of(data, vocabulary, {.layers = depth, .merge_up_to = merge_up_to})},
                      table.device())
        .front();
  }

  /// The `merge_up_to` under which just that many layers merge.
  [[nodiscard]] double share_that_merges(Index count) const {
    const ops::DeviceBatch merged = batch(1);
    return count == 0 ? 0 : (merged.level(count - 1).self.forward.rows + 0.5) / merged.node_count;
  }

  [[nodiscard]] at::Tensor composed(const ops::DeviceBatch& batch,
                                    const ops::Normalisation& normalisation) const {
    return ops::gin_composed(batch, ops::aggregate(batch.lookup, table), layers, normalisation);
  }

  /// Node by node in ATen's own calls, without our batches or operations.
  [[nodiscard]] at::Tensor plain(const ops::Normalisation& normalisation) const {
    std::vector<Index> slots;
    std::vector<float> attributes;
    std::vector<Index> owners;
    std::vector<Index> sources;
    std::vector<Index> targets;
    for (Index graph = 0; graph < data.size(); ++graph) {
      for (const Edge arc : arcs_of(data[graph])) {
        sources.push_back(count_of(owners) + arc.source);
        targets.push_back(count_of(owners) + arc.target);
      }
      owners.insert(owners.end(), data[graph].node_count(), graph);
      vocabulary.encode(data[graph], slots, attributes);
    }
    const auto indices = [](const std::vector<Index>& values) { return at::tensor(values, at::kLong); };
    at::Tensor x = table.index_select(0, indices(slots)).view({count_of(owners), -1, table.size(1)}).sum(1);
    std::vector<at::Tensor> pooled;
    for (const ops::GinLayer& layer : layers) {
      x = (layer.epsilon.defined() ? x * (1 + layer.epsilon) : x)
              .index_add(0, indices(targets), x.index_select(0, indices(sources)));
      x = (layer.weight1.defined() ? at::linear(x, layer.weight1, layer.bias1) : x + layer.bias1).relu();
      x = at::batch_norm(at::linear(x, layer.weight2, layer.bias2).relu(), layer.norm_weight, layer.norm_bias,
                         layer.running_mean, layer.running_variance, normalisation.by_batch,
                         normalisation.momentum, 1e-5, false);
      pooled.push_back(at::zeros({data.size(), x.size(1)}, x.options()).index_add(0, indices(owners), x));
    }
    return at::cat(pooled, 1);
  }

  struct Results {
    at::Tensor output;
    std::vector<at::Tensor> gradients;
    std::vector<at::Tensor> statistics;
  };

  [[nodiscard]] Results results(const at::Tensor& output) const {
    Results all{output, torch::autograd::grad({(output * output_weights).sum()}, parameters), {}};
    for (const ops::GinLayer& layer : layers)
      all.statistics.insert(all.statistics.end(), {layer.running_mean, layer.running_variance});
    return all;
  }
};

inline void check_agree(const GinProblem::Results& actual, const GinProblem::Results& expected,
                        double tolerance) {
  CHECK(relative_error(actual.output, expected.output) < tolerance);
  for (std::size_t i = 0; i < expected.statistics.size(); ++i)
    CHECK(relative_error(actual.statistics[i], expected.statistics[i]) < tolerance);
  // Some gradients are 0 but for rounding (a bias before batch norm), so the largest one sets a floor.
  double largest = 0;
  for (const at::Tensor& gradient : expected.gradients)
    largest = std::max(largest, gradient.abs().max().item<double>());
  for (std::size_t i = 0; i < expected.gradients.size(); ++i) {
    CAPTURE(i);
    CHECK(relative_error(actual.gradients[i], expected.gradients[i], 0.05 * largest) < tolerance);
  }
}

}  // namespace grince::test
