#include "train/contrast.h"

#include <ATen/ops/cat.h>

namespace grince {

Contrast::Contrast(const Dataset& data, const Model::State& model, const TrainOptions& options,
                   at::Device device)
    : data_(data),
      model_(model),
      options_(options),
      head_(model.options.layers * model.options.hidden, Random(options.seed, "head")) {
  head_.to(device);
}

Batch Contrast::make_view(Indices graphs, Index epoch, Index view) const {
  const Random streams = Random(options_.seed, "views").fork(epoch).fork(view);
  BatchBuilder builder(model_.vocabulary);
  for (const Index graph : graphs) {
    if (view == 0 && !options_.augment_both) {
      builder.add(data_[graph]);
    } else {
      Random random = streams.fork(graph);
      builder.add(options_.augment.apply(data_[graph], options_.rate, random));
    }
  }
  return std::move(builder).finish(model_.encoder->batch_options(/*for_training=*/true));
}

at::Tensor Contrast::loss(std::span<const ops::DeviceBatch> views) {
  const at::Tensor anchors = model_.encoder->forward(views[0], {}, workspace_);
  const at::Tensor others = model_.encoder->forward(views[1], {}, workspace_);
  const auto projected = head_.forward(at::cat({anchors, others})).chunk(2);
  return std::visit([&](const auto& objective) { return objective(projected[0], projected[1]); },
                    options_.objective);
}

NamedTensors Contrast::state() const {
  NamedTensors tensors = named_state(*model_.encoder, "encoder.");
  tensors.merge(named_state(head_, "head."));
  return tensors;
}

}  // namespace grince
