#include "augment/rate.h"

namespace grince {

Graph grow_subgraph(const GraphView& graph, double rate, Random& random) {
  const Index nodes = graph.node_count();
  const Index wanted = nodes - removed_node_count(graph, rate, random);
  std::vector<std::uint8_t> keep(nodes);
  std::vector<std::uint8_t> reached(nodes);
  std::vector<Index> frontier(nodes + 1);
  Index frontier_size = 0;
  const auto reach = [&](Index node) {  // without a branch, which could not be predicted
    frontier[frontier_size] = node;
    frontier_size += 1 - std::exchange(reached[node], 1);
  };

  for (Index kept = 0; kept < wanted; ++kept) {
    while (frontier_size == 0) reach(random.below(nodes));
    Index& drawn = frontier[random.below(frontier_size)];
    const Index node = std::exchange(drawn, frontier[--frontier_size]);
    keep[node] = 1;
    for (const Index neighbour : graph.neighbours(node)) reach(neighbour);
  }
  return {graph, keep};
}

}  // namespace grince
