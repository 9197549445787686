#include "augment/rate.h"

namespace grince {

Graph drop_nodes(const GraphView& graph, double rate, Random& random) {
  std::vector<std::uint8_t> keep(graph.node_count(), 1);
  const Index dropped = removed_node_count(graph, rate, random);
  for (const Index node : random.sample(graph.node_count(), dropped)) keep[node] = 0;
  return {graph, keep};
}

}  // namespace grince
