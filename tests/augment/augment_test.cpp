#include "grince/augment/augment.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "support/graphs.h"

namespace grince::test {
namespace {

Graph view_of(std::string_view name, const GraphView& graph, double rate, int draw = 0) {
  Random random = Random(0, "test").fork(draw);
  return parse_augmentation(name).apply(graph, rate, random);
}

Index shared_edges(const GraphView& one, const GraphView& other) {
  return static_cast<Index>(std::ranges::count_if(
             arcs_of(one), [&](Edge arc) { return other.find_arc(arc.source, arc.target) >= 0; })) /
         2;
}

Index masked_nodes(const GraphView& graph) {
  return static_cast<Index>(std::ranges::count(graph.nodes.labels.values, masked_label));
}

}  // namespace

TEST_CASE("every augmentation at rate 0 is the identity") {
  const std::string name = GENERATE("node-drop", "edge-perturb", "attribute-mask", "subgraph");
  const Graph graph(5, {{0, 1}, {1, 0}, {1, 2}, {3, 1}}, {.attributes = {{1, 2, 3, 4, 5}}},
                    {.labels = {{1, 2, 3, 4}}});
  CHECK(same_graph(view_of(name, graph, 0), graph));
}

TEST_CASE("at rate 0.1 a tenth of five nodes or edges is disturbed on average") {
  const Graph graph = cycle(5);
  constexpr int draws = 4000;
  const auto mean = [&](std::string_view name, const auto& disturbed) {
    double sum = 0;
    for (int draw = 0; draw < draws; ++draw) sum += disturbed(view_of(name, graph, 0.1, draw).view());
    return sum / draws / 5;
  };
  const auto lost_nodes = [](const GraphView& view) { return 5 - view.node_count(); };
  CHECK(std::abs(mean("node-drop", lost_nodes) - 0.1) < 0.006);
  CHECK(std::abs(mean("subgraph", lost_nodes) - 0.1) < 0.006);
  CHECK(std::abs(mean("attribute-mask", masked_nodes) - 0.1) < 0.006);
  CHECK(std::abs(mean("edge-perturb", [&](const GraphView& view) { return 5 - shared_edges(view, graph); }) -
                 0.1) < 0.006);
}

TEST_CASE("a view keeps a node and stays undirected, whatever the graph and the rate") {
  const std::string name = GENERATE("node-drop", "edge-perturb", "attribute-mask", "subgraph");
  const Dataset data = random_graphs(Random(1, "test"), 20, 2);
  for (const Index graph : data.usable()) {
    for (const double rate : {0.3, 1.0}) {
      const Graph view = view_of(name, data[graph], rate, graph);
      REQUIRE(view.view().node_count() >= 1);
      REQUIRE(columns_of(view) == data.columns());
      for (const Edge arc : arcs_of(view)) REQUIRE(view.view().find_arc(arc.target, arc.source) >= 0);
    }
  }
}

TEST_CASE("node drop keeps the edges among the nodes that stay") {
  const Graph view = view_of("node-drop", complete(10), 0.4);
  CHECK(view.view().node_count() == 6);
  CHECK(view.view().edge_count() == 15);
}

TEST_CASE("subgraph at 0.5 on a path of 20 gives 10 connected nodes") {
  std::set<Label> starts;
  for (int draw = 0; draw < 50; ++draw) {
    const Graph view = view_of("subgraph", path(20), 0.5, draw);
    REQUIRE(view.view().node_count() == 10);
    REQUIRE(view.view().edge_count() == 9);
    starts.insert(view.view().nodes.labels[0][0]);
  }
  CHECK(starts.size() > 5);
}

TEST_CASE("subgraph starts again when a component runs out") {
  CHECK(view_of("subgraph", Graph(10, {{0, 1}}), 0.2).view().node_count() == 8);
}

TEST_CASE("edge perturbation on a cycle adds new edges, none among those removed") {
  const Index nodes = GENERATE(6, 20);  // dense and sparse graphs are sampled differently
  for (int draw = 0; draw < 50; ++draw) {
    const Graph view = view_of("edge-perturb", cycle(nodes), 0.5, draw);
    REQUIRE(view.view().edge_count() == nodes);
    REQUIRE(shared_edges(view, cycle(nodes)) == nodes / 2);
  }
}

TEST_CASE("edge perturbation on a complete graph has no room to add, and ends") {
  CHECK(view_of("edge-perturb", complete(40), 0.5).view().edge_count() == 390);
}

TEST_CASE("perturbed edges never join two graphs of a batch") {
  Dataset data;
  for (int copy = 0; copy < 2; ++copy) data.add(view_of("edge-perturb", cycle(3), 0.5, copy));
  const Csr adjacency = batch_of(data, Vocabulary::fit(data, {}), {}).levels.at(0).neighbours.forward;
  REQUIRE_FALSE(adjacency.columns.empty());
  for (Index node = 0; node < 6; ++node) {
    for (const Index neighbour : adjacency.row(node)) CHECK(neighbour / 3 == node / 3);
  }
}

TEST_CASE("added edges take the features of the removed ones") {
  const Graph view =
      view_of("edge-perturb", Graph(9, {{0, 1}, {1, 2}, {2, 3}}, {}, {.labels = {{7, 8, 9}}}), 1);
  const auto labels = view.view().arcs.labels.values;
  CHECK(std::multiset(labels.begin(), labels.end()) == std::multiset{7, 7, 8, 8, 9, 9});
}

TEST_CASE("a masked node has the mask label and the mean attributes, also in a graph without labels") {
  const Graph view = view_of("attribute-mask", Graph(4, {}, {.attributes = {{1, 2, 4, 9}}}), 0.5);
  CHECK(masked_nodes(view) == 2);
  for (Index node = 0; node < 4; ++node) {
    CHECK((view.view().nodes.attributes[node][0] == 4 || view.view().nodes.labels[node][0] != masked_label));
  }
}

TEST_CASE("a sequence applies each step at its own rate, and a choice draws each member") {
  const Graph view = view_of("node-drop:0.5+attribute-mask", path(20), 0.2);
  CHECK(view.view().node_count() == 10);
  CHECK(masked_nodes(view) == 2);

  std::set<Index> sizes;
  for (int draw = 0; draw < 30; ++draw)
    sizes.insert(view_of("node-drop:0.5,node-drop", path(20), 0.1, draw).view().node_count());
  CHECK(sizes == std::set{10, 18});
}

}  // namespace grince::test
