#include <cmath>

#include "support/files.h"
#include "support/graphs.h"

namespace grince::test {

TEST_CASE("an edge list is made simple and undirected, and the repairs are counted") {
  EdgeRepairs repairs;
  const Graph graph(4, {{1, 0}, {0, 1}, {1, 0}, {2, 1}, {2, 2}}, {}, {.labels = {{10, 11, 12, 13, 14}}},
                    &repairs);
  CHECK(arcs_of(graph) == std::set<Edge>{{0, 1}, {1, 0}, {1, 2}, {2, 1}});
  CHECK(copy_of(graph.view().arcs.labels.values) == std::vector{11, 10, 13, 13});
  CHECK(graph.view().degree(3) == 0);
  CHECK(repairs == EdgeRepairs{.repeats = 1, .one_way = 1, .loops = 1});
}

TEST_CASE("a graph refuses edges and features that do not fit it") {
  CHECK_THROWS_WITH(Graph(2, {{0, 2}}), ContainsSubstring("edge (0, 2) does not fit 2 nodes"));
  CHECK_THROWS_WITH(Graph(2, {{0, -1}}), ContainsSubstring("does not fit"));
  CHECK_THROWS_WITH(Graph(2, {}, {.labels = {{1, 2, 3}}}), ContainsSubstring("expected 2 rows"));
  CHECK_THROWS_WITH(Graph(1, {}, {.attributes = {{NAN}}}), ContainsSubstring("finite"));
}

TEST_CASE("an induced subgraph carries its node and edge features") {
  const Graph graph(4, {{0, 1}, {1, 2}, {2, 3}}, {.labels = {{5, 6, 7, 8}}},
                    {.attributes = {{0.1F, 0.2F, 0.3F}}});
  const Graph expected(3, {{1, 2}}, {.labels = {{5, 7, 8}}}, {.attributes = {{0.3F}}});
  CHECK(same_graph(Graph(graph, std::vector<std::uint8_t>{1, 0, 1, 1}), expected));
}

TEST_CASE("a data set gives back its graphs, and keeps the place of one without nodes") {
  Dataset data;
  data.add(Graph(), 9);
  data.add(path(3), 1);
  data.add(cycle(5), 2);
  data.add(data[1], 1);
  CHECK(same_graph(data[2], cycle(5)));
  CHECK(same_graph(data[3], path(3)));
  CHECK(data.usable() == std::vector{1, 2, 3});
  CHECK(data.summary().skipped == 1);
  CHECK(data.summary().classes == 2);
  CHECK(data.summary().edges == 9);
  CHECK(data.subset(std::vector{2, 0}).labels() == std::vector{2, 9});
}

TEST_CASE("a data set refuses a graph with other columns") {
  Dataset data;
  data.add(path(3), 0);
  CHECK_THROWS_WITH(data.add(Graph(2, {{0, 1}}), 0),
                    ContainsSubstring("those before it have [1 node label]"));
  CHECK_THROWS_WITH(data.add(path(2)), ContainsSubstring("no class label"));
  CHECK(data.size() == 1);
}

TEST_CASE("a graph without edges fits any edge features") {
  Dataset data;
  data.add(Graph(1, {}));
  data.add(Graph(2, {{0, 1}}, {}, {.labels = {{4}}}));
  data.add(Graph(1, {}));
  CHECK(copy_of(data[1].arcs.labels.values) == std::vector{4, 4});
}

}  // namespace grince::test
