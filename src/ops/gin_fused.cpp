#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>

#include <array>
#include <cmath>

#include "base/fail.h"
#include "grince/base/matrix.h"
#include "ops/autograd.h"
#include "ops/cpu/row_parts.h"
#include "ops/gin.h"

namespace grince::ops {
namespace {

using Buffer = Workspace::Buffer;
using cpu::RowParts;
using cpu::Rows;

constexpr std::array learned{&GinLayer::epsilon,  &GinLayer::weight1, &GinLayer::bias1,
                             &GinLayer::weight2,  &GinLayer::bias2,   &GinLayer::norm_weight,
                             &GinLayer::norm_bias};

float* floats(const at::Tensor& tensor) {
  return tensor.defined() ? tensor.mutable_data_ptr<float>() : nullptr;
}

at::Tensor uninitialised(at::IntArrayRef shape) { return at::empty(shape, at::kFloat); }

/// Without ATen, whose dispatch costs more than a narrow layer's copy.
std::vector<float> transposed(const at::Tensor& weight) {
  if (!weight.defined()) return {};
  const Eigen::Index width = weight.size(0);
  std::vector<float> values(width * width);
  Matrix::Map(values.data(), width, width) = Matrix::Map(floats(weight), width, width).transpose();
  return values;
}

/// Two sums for each column, kept apart for each part of the rows and added up in a fixed order.
class ColumnSums {
 public:
  ColumnSums(Index parts, Index width) : values_(2 * std::size_t(parts), std::vector<double>(width + 16)) {}

  double* first(Index part) { return values_[2 * std::size_t(part)].data(); }
  double* second(Index part) { return values_[2 * std::size_t(part) + 1].data(); }

  [[nodiscard]] std::pair<double, double> totals(Index column) const {
    std::pair<double, double> total;
    for (std::size_t i = 0; i < values_.size(); i += 2) {
      total.first += values_[i][column];
      total.second += values_[i + 1][column];
    }
    return total;
  }

 private:
  std::vector<std::vector<double>> values_;  // each with a tail, so that no two share a cache line
};

/// Rows from before batch norm, with the map that normalises them.
struct Activations {
  Buffer values;
  std::vector<float> scale;
  std::vector<float> shift;
};

/// One layer on one batch: the forward pass, and what the backward pass needs of it.
class LayerPass {
 public:
  LayerPass(GinLayer layer, DeviceLevel level, Activations input, Index nodes)
      : layer_(std::move(layer)),
        level_(std::move(level)),
        input_(std::move(input)),
        nodes_(nodes),
        width_(count_of(input_.scale)),
        self_weight_(layer_.epsilon.defined() ? 1 + *floats(layer_.epsilon) : 1) {}

  const Activations& forward(const Normalisation& normalisation, bool for_backward, Workspace& workspace) {
    output_.values = workspace.take(size());
    if (for_backward) hidden_ = workspace.take(size());
    if (for_backward && layer_.weight1.defined()) gathered_ = workspace.take(size());
    const std::vector<float> weight1 = transposed(layer_.weight1);
    const std::vector<float> weight2 = transposed(layer_.weight2);
    const cpu::Layer arrays = describe(weight1.empty() ? nullptr : weight1.data(), weight2.data());
    const RowParts parts(level_.neighbours.forward, width_, width_);
    ColumnSums moments(parts.count(), width_);
    parts.run([&](Index part, Rows rows) {
      cpu::forward(arrays, rows, moments.first(part), moments.second(part));
    });
    fit_norm(moments, normalisation);
    return output_;
  }

  /// Writes each graph's sum of the normalised output.
  void pool(const float* sizes, float* out, Index stride) const {
    RowParts(level_.pool.forward, width_).run([&](Index /*part*/, Rows graphs) {
      cpu::multiply_sparse({level_.pool.forward, output_.values.get(), width_}, graphs, width_, out, stride);
      for (Index graph = graphs.begin; graph < graphs.end; ++graph) {
        float* sums = row_at(out, graph, stride);
        for (Index i = 0; i < width_; ++i)
          sums[i] = sums[i] * output_.scale[i] + sizes[graph] * output_.shift[i];
      }
    });
  }

  /// Takes what the next layer sends back, and the readout's gradient; fills `gradient` (rows x width) and
  /// the gradients of the parameters, and returns what this layer sends back in turn.
  cpu::GradientSources backward(cpu::GradientSources sources, const float* pooled, Index stride,
                                float* gradient, GinLayer& parameters) const {
    sources.pool = {level_.pool.backward, pooled, stride};
    const RowParts collecting(sources.self.dense != nullptr ? sources.neighbours.matrix : sources.pool.matrix,
                              width_, 8);
    ColumnSums sums(collecting.count(), width_);
    collecting.run([&](Index part, Rows rows) {
      cpu::collect_gradient(sources, rows, width_, output_.values.get(), mean_.data(), gradient,
                            sums.first(part), sums.second(part));
    });

    parameters.norm_weight = uninitialised({width_});
    parameters.norm_bias = uninitialised({width_});
    float* norm_weight = floats(parameters.norm_weight);
    float* norm_bias = floats(parameters.norm_bias);
    std::vector<float> offset(width_);
    std::vector<float> slope(width_);
    for (Index i = 0; i < width_; ++i) {
      const auto [sum, product] = sums.totals(i);
      norm_bias[i] = static_cast<float>(sum);
      norm_weight[i] = static_cast<float>(product * inverse_deviation_[i]);
      if (!by_batch_) continue;
      offset[i] = static_cast<float>(output_.scale[i] * sum / nodes_);
      slope[i] = static_cast<float>(output_.scale[i] * product * inverse_deviation_[i] *
                                    inverse_deviation_[i] / nodes_);
    }
    backward_rows({output_.scale.data(), mean_.data(), offset.data(), slope.data()}, gradient, parameters);
    return {.neighbours = {level_.neighbours.backward, gradient, width_},
            .self = {level_.self.backward, gradient, width_, self_weight_},
            .pool = {}};
  }

  [[nodiscard]] std::size_t size() const { return std::size_t(level_.self.forward.rows) * width_; }

 private:
  [[nodiscard]] cpu::Layer describe(const float* weight1, const float* weight2) const {
    return {.width = width_,
            .neighbours = {level_.neighbours.forward, input_.values.get(), width_},
            .self = {level_.self.forward, input_.values.get(), width_, self_weight_},
            .previous_scale = input_.scale.data(),
            .previous_shift = input_.shift.data(),
            .counts = floats(level_.counts),
            .weight1 = weight1,
            .bias1 = floats(layer_.bias1),
            .weight2 = weight2,
            .bias2 = floats(layer_.bias2),
            .gathered = gathered_.get(),
            .hidden = hidden_.get(),
            .output = output_.values.get()};
  }

  void fit_norm(const ColumnSums& moments, const Normalisation& normalisation) {
    by_batch_ = normalisation.by_batch;
    mean_ = output_.scale = output_.shift = std::vector<float>(width_);
    inverse_deviation_.resize(width_);
    float* running_mean = floats(layer_.running_mean);
    float* running_variance = floats(layer_.running_variance);
    const float* weight = floats(layer_.norm_weight);
    const float* bias = floats(layer_.norm_bias);
    for (Index i = 0; i < layer_.running_mean.numel(); ++i) {  // the padding stays 0
      double mean = running_mean[i];
      double variance = running_variance[i];
      if (by_batch_) {
        const auto [sum, squares] = moments.totals(i);
        mean = sum / nodes_;
        variance = std::max(squares / nodes_ - mean * mean, 0.0);
        running_mean[i] = static_cast<float>(std::lerp(running_mean[i], mean, normalisation.momentum));
        running_variance[i] = static_cast<float>(
            std::lerp(running_variance[i], variance * unbiasing_factor(nodes_), normalisation.momentum));
      }
      mean_[i] = static_cast<float>(mean);
      inverse_deviation_[i] = 1 / std::sqrt(variance + Normalisation::variance_floor);
      output_.scale[i] = static_cast<float>(weight[i] * inverse_deviation_[i]);
      output_.shift[i] = static_cast<float>(bias[i] - mean * output_.scale[i]);
    }
  }

  void backward_rows(const cpu::NormGradient& norm, float* gradient, GinLayer& parameters) const {
    const cpu::Layer arrays = describe(floats(layer_.weight1), floats(layer_.weight2));
    const RowParts parts(level_.self.forward, width_, 2 * width_);
    constexpr std::size_t before_norm = 5;  // of `learned`
    std::vector<std::array<std::vector<float>, before_norm>> sums(parts.count());
    parts.run([&](Index part, Rows rows) {
      const auto zeros = [&](std::size_t i) {
        const at::Tensor& parameter = layer_.*learned[i];
        return parameter.defined() ? (sums[part][i] = std::vector<float>(parameter.numel())).data() : nullptr;
      };
      cpu::backward(arrays, norm, rows, gradient, {zeros(0), zeros(1), zeros(2), zeros(3), zeros(4)});
    });
    for (std::size_t i = 0; i < before_norm; ++i) {
      if (sums.front()[i].empty()) continue;
      const at::Tensor& total = parameters.*learned[i] = uninitialised((layer_.*learned[i]).sizes());
      auto values = Eigen::VectorXf::Map(floats(total), total.numel());
      values.setZero();
      for (const auto& part : sums) values += Eigen::VectorXf::Map(part[i].data(), total.numel());
    }
  }

  GinLayer layer_;
  DeviceLevel level_;
  Activations input_;
  Index nodes_;
  Index width_;
  float self_weight_;

  Buffer gathered_;
  Buffer hidden_;
  Activations output_;
  bool by_batch_ = false;
  std::vector<float> mean_;
  std::vector<double> inverse_deviation_;
};

struct Call {
  const DeviceBatch& batch;
  const std::vector<GinLayer>& layers;
  const Normalisation& normalisation;
  Workspace& workspace;
  bool for_backward;
};

struct FusedGin : torch::autograd::Function<FusedGin> {
  struct State {
    std::vector<LayerPass> passes;
    Workspace* workspace;
  };

  /// `inputs` are the input rows, and then the parameters that `call` holds too.
  static at::Tensor forward(AutogradContext* context, at::TensorList inputs, const Call& call) {
    const at::Tensor& input = inputs[0];
    const auto width = static_cast<Index>(input.size(1));
    const Index stride = count_of(call.layers) * width;
    at::Tensor pooled = uninitialised({call.batch.sizes.size(0), stride});

    State state{.passes = {}, .workspace = &call.workspace};
    Activations rows{.values = Buffer(floats(input), [input](float* /*borrowed*/) {}),
                     .scale = std::vector<float>(width, 1),
                     .shift = std::vector<float>(width, 0)};
    for (Index layer = 0; layer < count_of(call.layers); ++layer) {
      LayerPass pass(call.layers[layer], call.batch.level(layer), std::move(rows), call.batch.node_count);
      rows = pass.forward(call.normalisation, call.for_backward, call.workspace);
      pass.pool(floats(call.batch.sizes), row_at(floats(pooled), layer, width), stride);
      if (call.for_backward) state.passes.push_back(std::move(pass));
    }
    Saved<State>::put(context, std::move(state));
    return pooled;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    State& state = Saved<State>::get(context);
    require(!state.passes.empty(), "gin_fused: the backward pass runs once only");
    const at::Tensor pooled = gradients[0].contiguous();
    const auto stride = static_cast<Index>(pooled.size(1));
    const Index width = stride / count_of(state.passes);

    std::vector<GinLayer> parameters(state.passes.size());
    const LayerPass first = state.passes.front();  // keeps the matrices of the last `sources` alive
    cpu::GradientSources sources;
    Buffer sent_back;
    for (Index layer = count_of(state.passes) - 1; layer >= 0; --layer) {
      const Buffer gradient = state.workspace->take(state.passes[layer].size());
      sources = state.passes[layer].backward(sources, row_at(floats(pooled), layer, width), stride,
                                             gradient.get(), parameters[layer]);
      sent_back = gradient;
      state.passes.pop_back();  // its buffers, still in the cache, serve the next gradient
    }

    variable_list result{uninitialised({sources.self.matrix.rows, width})};
    RowParts(sources.neighbours.matrix, width).run([&](Index /*part*/, Rows rows) {
      cpu::collect_gradient(sources, rows, width, nullptr, nullptr, floats(result[0]), nullptr, nullptr);
    });
    for (const GinLayer& layer : parameters) {
      for (const auto member : learned) {
        if ((layer.*member).defined()) result.push_back(layer.*member);
      }
    }
    result.emplace_back();
    return result;
  }
};

}  // namespace

at::Tensor gin_fused(const DeviceBatch& batch, const at::Tensor& input, std::span<const GinLayer> layers,
                     const Normalisation& normalisation, Workspace& workspace) {
  require(input.is_cpu() && input.scalar_type() == at::kFloat && input.dim() == 2 &&
              input.size(0) == batch.level(0).self.forward.column_count,
          "gin_fused: expected a float matrix on the CPU with the batch's input rows");
  // The kernels take whole vectors. Padded columns are 0 throughout, and autograd undoes the padding.
  const std::int64_t width = input.size(1);
  const std::int64_t padding = (cpu::float_lanes() - width % cpu::float_lanes()) % cpu::float_lanes();
  const auto padded = [&](const at::Tensor& tensor, std::int64_t dimensions) {
    const std::array<std::int64_t, 4> margins{0, padding, 0, padding};
    return (padding == 0 ? tensor
                         : at::constant_pad_nd(tensor, {margins.data(), std::size_t(2 * dimensions)}))
        .contiguous();
  };

  std::vector<at::Tensor> inputs{padded(input, 1)};
  std::vector<GinLayer> padded_layers(layers.begin(), layers.end());
  for (GinLayer& layer : padded_layers) {
    for (const auto member : learned) {
      at::Tensor& parameter = layer.*member;
      if (parameter.defined()) inputs.push_back(parameter = padded(parameter, parameter.dim()));
    }
  }
  const bool for_backward =
      at::GradMode::is_enabled() && std::ranges::any_of(inputs, &at::Tensor::requires_grad);
  require(!for_backward || batch.level(0).pool.backward.rows > 0,
          "gin_fused: gradients need a batch built for training");
  at::Tensor pooled = FusedGin::apply(at::TensorList(inputs),
                                      Call{batch, padded_layers, normalisation, workspace, for_backward});
  return padding == 0 ? pooled
                      : pooled.view({pooled.size(0), -1, width + padding}).narrow(2, 0, width).flatten(1);
}

}  // namespace grince::ops
