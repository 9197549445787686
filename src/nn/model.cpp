#include <c10/core/GradMode.h>

#include <cmath>

#include "base/fail.h"
#include "base/parallel.h"
#include "nn/device.h"
#include "nn/model_state.h"

namespace grince {
namespace {

/// Runs of graphs whose activations stay in the CPU's cache, or fill a GPU. They do not depend on the number
/// of threads.
std::vector<Indices> embedding_batches(const Dataset& data, Indices graphs, at::Device device) {
  const Index nodes_per_batch = device.is_cpu() ? 8192 : 32768;
  std::vector<Indices> batches;
  while (!graphs.empty()) {
    std::size_t size = 0;
    for (Index nodes = 0; size < graphs.size() && nodes < nodes_per_batch; ++size)
      nodes += data[graphs[size]].node_count();
    batches.push_back(graphs.first(size));
    graphs = graphs.subspan(size);
  }
  return batches;
}

auto as_row(const std::vector<float>& values) {
  return Eigen::Array<float, 1, Eigen::Dynamic>::Map(values.data(), std::ssize(values));
}

}  // namespace

std::shared_ptr<const GinEncoder> Model::State::encoder_on(at::Device device) const {
  if (encoder->device() == device) return encoder;
  const auto copy = std::make_shared<GinEncoder>(options, vocabulary, Random(0, "replaced"));
  TensorFile{.tensors = named_state(*encoder, ""), .metadata = {}}.restore(named_state(*copy, ""));
  copy->to(device);
  return copy;
}

Matrix Model::State::embed(const Dataset& data, at::Device device) const {
  Matrix embeddings = Matrix::Constant(data.size(), width(), NAN);
  const std::vector<Index> graphs = data.usable();
  const std::vector<Indices> batches = embedding_batches(data, graphs, device);
  const auto placed = encoder_on(device);
  const c10::Stream stream = current_stream(device);
  PerThread workspaces{ops::Workspace()};
  parallel_for(count_of(batches), [&](Index index) {
    const c10::NoGradGuard no_gradients;
    const c10::StreamGuard on_stream(stream);
    BatchBuilder builder(vocabulary);
    for (const Index graph : batches[index]) builder.add(data[graph]);
    std::vector<Batch> batch;
    batch.push_back(std::move(builder).finish(placed->batch_options(/*for_training=*/false)));
    const at::Tensor rows =
        placed->forward(ops::place(std::move(batch), device).front(), {.by_batch = false}, workspaces.mine())
            .cpu()
            .contiguous();
    embeddings(batches[index], Eigen::seqN(0, rows.size(1))) =
        Matrix::Map(rows.const_data_ptr<float>(), rows.size(0), rows.size(1));
  });
  if (options.log_size) {
    for (const Index graph : graphs)
      embeddings(graph, width() - 1) = std::log(static_cast<float>(data[graph].node_count()));
  }
  if (!embedding_mean.empty())
    embeddings = (embeddings.array().rowwise() - as_row(embedding_mean)).rowwise() * as_row(embedding_scale);
  for (const Index graph : graphs) {
    if (!embeddings.row(graph).allFinite())
      fail("the embedding of graph {} (counted from 1) is not finite; are its attributes far too large?",
           graph + 1);
  }
  return embeddings;
}

void Model::State::fit_scaling(const Dataset& data) {
  if (!options.standardise) return;
  const Matrix embeddings = embed(data, encoder->device())(data.usable(), Eigen::placeholders::all);
  for (const auto& values : embeddings.colwise()) {
    const Eigen::ArrayXd column = values.cast<double>();
    const double mean = column.mean();
    const double deviation = std::sqrt((column - mean).square().mean());
    // A column that varies by rounding alone, as a dead unit's does, must not be blown up into a feature.
    const bool constant = deviation <= 1e-4 * std::abs(mean) + 1e-6;
    embedding_mean.push_back(static_cast<float>(mean));
    embedding_scale.push_back(constant ? 1 : static_cast<float>(1 / deviation));
  }
}

Matrix Model::embed(const Dataset& data, const EmbedOptions& options) const {
  if (!data.usable().empty()) state_->vocabulary.check_columns(data.columns());
  if (data.columns().node_labels > 0 && data.name() != state_->dataset && !options.same_labels) {
    fail(
        "the model was trained on '{}', and the node labels of '{}' may mean other things. If both number "
        "them "
        "alike, say so with --same-labels (EmbedOptions::same_labels)",
        state_->dataset, data.name());
  }
  if (data.columns().node_attributes > 0 && state_->vocabulary.attribute_count() == 0) {
    tell(options.on_warning,
         "the model was trained without node attributes, so it ignores those of these graphs");
  }
  if (const double share = state_->vocabulary.unknown_share(data); share > 0) {
    tell(options.on_warning,
         fmt::format("{:.3g}% of the nodes have a label that the training data lacked", 100 * share));
  }
  return on_device(options.device, "lower threads (each holds a batch)",
                   [&](at::Device device) { return state_->embed(data, device); });
}

Index Model::width() const { return state_->width(); }

const Settings& Model::settings() const { return state_->settings; }

}  // namespace grince
