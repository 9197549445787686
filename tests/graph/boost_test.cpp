#include "grince/graph/boost.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <catch2/catch_test_macros.hpp>

#include "support/graphs.h"

namespace grince::test {

TEST_CASE("a Boost graph goes in with its properties") {
  struct Atom {
    int element;
  };
  struct Bond {
    float length;
  };
  boost::adjacency_list<boost::listS, boost::listS, boost::directedS, Atom, Bond> source;
  const auto carbon = add_vertex(Atom{6}, source);
  const auto oxygen = add_vertex(Atom{8}, source);
  add_vertex(Atom{11}, source);
  add_edge(oxygen, carbon, Bond{1.4F}, source);

  const Graph graph = from_boost(
      source, [&](auto vertex) { return source[vertex].element; },
      [&](auto edge) { return Features{.attributes = {{source[edge].length}}}; });
  CHECK(same_graph(graph, Graph(3, {{0, 1}}, {.labels = {{6, 8, 11}}}, {.attributes = {{1.4F}}})));
}

TEST_CASE("Boost's algorithms run on our graphs") {
  BOOST_CONCEPT_ASSERT((boost::VertexListGraphConcept<GraphView>));
  BOOST_CONCEPT_ASSERT((boost::IncidenceGraphConcept<GraphView>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<GraphView>));
  const Graph graph(5, {{0, 1}, {1, 4}, {2, 3}});
  std::vector<int> component(5);
  CHECK(boost::connected_components(graph.view(), component.data()) == 2);
  CHECK(component == std::vector{0, 0, 1, 1, 0});
}

}  // namespace grince::test
