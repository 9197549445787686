#include "support/graphs.h"

#include <algorithm>

namespace grince::test {

Graph numbered(Index nodes, const std::vector<Edge>& edges) {
  return {nodes, edges, {.labels = {first_indices(nodes)}}};
}

Graph path(Index nodes) {
  std::vector<Edge> edges;
  for (Index node = 1; node < nodes; ++node) edges.push_back({node - 1, node});
  return numbered(nodes, edges);
}

Graph cycle(Index nodes) {
  std::vector<Edge> edges(nodes);
  for (Index node = 0; node < nodes; ++node) edges[node] = {node, (node + 1) % nodes};
  return numbered(nodes, edges);
}

Graph complete(Index nodes) {
  std::vector<Edge> edges;
  for (Index node = 0; node < nodes; ++node) {
    for (Index other = 0; other < node; ++other) edges.push_back({other, node});
  }
  return numbered(nodes, edges);
}

std::set<Edge> arcs_of(const GraphView& graph) {
  std::set<Edge> arcs;
  for (Index node = 0; node < graph.node_count(); ++node) {
    for (const Index neighbour : graph.neighbours(node)) arcs.insert({node, neighbour});
  }
  return arcs;
}

bool same_graph(const GraphView& one, const GraphView& other) {
  const auto same = [](const FeatureView& left, const FeatureView& right) {
    return std::ranges::equal(left.labels.values, right.labels.values) &&
           std::ranges::equal(left.attributes.values, right.attributes.values);
  };
  return std::ranges::equal(one.offsets, other.offsets) && std::ranges::equal(one.targets, other.targets) &&
         same(one.nodes, other.nodes) && same(one.arcs, other.arcs);
}

Dataset random_graphs(Random random, Index graphs, Index attributes) {
  Dataset data("random");
  for (Index graph = 0; graph < graphs; ++graph) {
    const bool star = graph == 0;
    const Index nodes = graph == 1 ? 1 : 5 + random.below(star ? 60 : 25);
    std::vector<Edge> edges;
    for (Index node = 1; node < nodes && graph != 2; ++node) {
      edges.push_back({star ? 0 : random.below(node), node});
      if (random.uniform() < 0.1) edges.push_back({random.below(nodes), node});
    }
    Features features{.labels = {{}, 1}, .attributes = {{}, attributes}};
    for (Index node = 0; node < nodes; ++node)
      features.labels.values.push_back(random.uniform() < 0.8 ? 0 : 1 + random.below(2));
    for (Index i = 0; i < nodes * attributes; ++i)
      features.attributes.values.push_back(static_cast<float>(5 + 3 * random.normal()));
    data.add(Graph(nodes, edges, features), graph % 2);
  }
  return data;
}

Batch batch_of(const Dataset& data, const Vocabulary& vocabulary, const BatchOptions& options) {
  BatchBuilder builder(vocabulary);
  for (const Index graph : data.usable()) builder.add(data[graph]);
  return std::move(builder).finish(options);
}

}  // namespace grince::test
