// Benchmarks an augmentation of your own, in a pool with a built-in one.

#include <grince/grince.h>

#include <iostream>

namespace {

/// Removes each leaf with probability `rate`.
grince::Graph prune_leaves(const grince::GraphView& graph, double rate, grince::Random& random) {
  std::vector<std::uint8_t> keep(graph.node_count(), 1);
  for (grince::Index node = 1; node < graph.node_count(); ++node) {  // node 0 stays, so no view is empty
    if (graph.degree(node) == 1 && random.uniform() < rate) keep[node] = 0;
  }
  return {graph, keep};
}

}  // namespace

int main() {
  const grince::Augmentation prune{"prune-leaves", prune_leaves};
  const grince::Augmentation mask{"attribute-mask", grince::mask_attributes};
  const auto result = grince::benchmark(
      grince::planted_motifs({.graphs = 450}),
      {.train = {.augment = grince::random_choice({prune.at(0.5), mask}), .rate = 0.3}, .seeds = 2});
  std::cout << grince::to_text(result) << "accuracy " << result.accuracy.mean() << '\n';
}
