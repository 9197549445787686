#include "train/view_feed.h"

#include <atomic>
#include <chrono>
#include <thread>

#include "base/fail.h"
#include "grince/datasets/synthetic.h"
#include "grince/nn/runtime.h"
#include "support/tensors.h"
#include "train/contrast.h"
#include "train/trainer.h"
// After the header above, which settles whose CHECK it is.
#include <catch2/generators/catch_generators.hpp>

#include "support/files.h"

namespace grince::test {
namespace {

/// Writes what a view was made for into its node count, and fails on graph 99.
struct Marking : Method {
  mutable std::atomic<int> made = 0;

  [[nodiscard]] Index view_count() const override { return 2; }
  [[nodiscard]] Batch make_view(Indices graphs, Index epoch, Index view) const override {
    if (graphs[0] == 99) fail("graph 99");
    ++made;
    Batch batch;
    batch.node_count = 1000 * epoch + 10 * graphs[0] + view;
    return batch;
  }
  at::Tensor loss(std::span<const ops::DeviceBatch> /*views*/) override { return {}; }
  [[nodiscard]] NamedTensors state() const override { return {}; }
};

std::vector<std::vector<Index>> one_by_one(const std::vector<Index>& graphs) {
  std::vector<std::vector<Index>> steps(graphs.size());
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = {graphs[i]};
  return steps;
}

}  // namespace

TEST_CASE("views come in order, whether they are made ahead or on demand") {
  const int threads = threads_in_use();
  use_threads(GENERATE(1, 4));
  const Marking method;
  const std::vector<Index> graphs = first_indices(11);
  ViewFeed feed(method, one_by_one(graphs), 7, at::kCPU, GENERATE(false, true));
  for (const Index graph : graphs) {
    const ViewFeed::Step step = feed.next();
    CHECK(step.at(0).node_count == 7000 + 10 * graph);
    CHECK(step.at(1).node_count == 7001 + 10 * graph);
  }
  CHECK(method.made == 22);
  use_threads(threads);
}

TEST_CASE("training with views made ahead, across epochs too, gives the same weights") {
  const Dataset data = planted_motifs({.graphs = 50});
  const TrainOptions options{.epochs = 3, .batch_size = 8};
  const auto weights = [&](bool ahead) {
    const Model::State model(data.name(), describe(options), Vocabulary::fit(data, {}), Random(0, "test"));
    Contrast method(data, model, options, at::kCPU);
    Trainer(method, data.usable(), options, at::kCPU, ahead).run([] {});
    return method.state().at("encoder.slot_weight");
  };
  CHECK(weights(true).equal(weights(false)));
}

TEST_CASE("views are made ahead without being asked for, and their errors reach the trainer") {
  const Marking method;
  const std::vector<Index> graphs{1, 99};
  ViewFeed feed(method, one_by_one(graphs), 0, at::kCPU, true);
  for (int waits = 0; waits < 10'000 && method.made < 2; ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  CHECK(method.made == 2);
  CHECK_THROWS_WITH((feed.next(), feed.next()), "graph 99");
}

}  // namespace grince::test
