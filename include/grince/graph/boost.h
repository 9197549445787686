#pragma once

// Boost.Graph in both directions: `from_boost` takes any BGL graph, and GraphView models VertexListGraph,
// IncidenceGraph and AdjacencyGraph, so BGL's algorithms run on it without a copy.

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/property_map.hpp>
#include <boost/range/iterator_range.hpp>
#include <map>
#include <type_traits>
#include <utility>

#include "grince/graph/graph.h"

namespace grince {

/// Copies a BGL graph (a VertexListGraph and EdgeListGraph); nodes are numbered in the order of
/// `vertices(graph)`, and directions are dropped. `describe_node(vertex)` and `describe_edge(edge)` each
/// return a Label, or Features of one row; leave them out where there are none.
template <class BoostGraph, class DescribeNode = std::nullptr_t, class DescribeEdge = std::nullptr_t>
Graph from_boost(const BoostGraph& graph, DescribeNode describe_node = {}, DescribeEdge describe_edge = {}) {
  const auto add_row = []<class Describe>(Features& to, const Describe& describe, const auto& item) {
    if constexpr (!std::is_null_pointer_v<Describe>) {
      Features row;
      if constexpr (std::is_same_v<std::decay_t<decltype(describe(item))>, Features>) {
        row = describe(item);
      } else {
        row.labels = {{static_cast<Label>(describe(item))}, 1};
      }
      const auto extend = [](auto& table, const auto& values) {
        table.values.insert(table.values.end(), values.begin(), values.end());
        table.columns = static_cast<Index>(values.size());
      };
      extend(to.labels, row.labels.values);
      extend(to.attributes, row.attributes.values);
    }
  };

  std::map<typename boost::graph_traits<BoostGraph>::vertex_descriptor, Index> number;
  Features node_features;
  for (const auto vertex : boost::make_iterator_range(vertices(graph))) {
    number.emplace(vertex, static_cast<Index>(number.size()));
    add_row(node_features, describe_node, vertex);
  }
  std::vector<Edge> edge_list;
  Features edge_features;
  for (const auto& edge : boost::make_iterator_range(edges(graph))) {
    edge_list.push_back({number.at(source(edge, graph)), number.at(target(edge, graph))});
    add_row(edge_features, describe_edge, edge);
  }
  return {static_cast<Index>(number.size()), edge_list, std::move(node_features), edge_features};
}

namespace detail {
struct EdgeFrom {
  Index source = 0;
  Edge operator()(Index target) const { return {source, target}; }
};
}  // namespace detail

}  // namespace grince

template <>
struct boost::graph_traits<grince::GraphView> {
  struct traversal_category : vertex_list_graph_tag, incidence_graph_tag, adjacency_graph_tag {};
  using directed_category = undirected_tag;
  using edge_parallel_category = disallow_parallel_edge_tag;
  using vertex_descriptor = grince::Index;
  using edge_descriptor = grince::Edge;
  using vertex_iterator = counting_iterator<grince::Index>;
  using adjacency_iterator = const grince::Index*;
  using out_edge_iterator = transform_iterator<grince::detail::EdgeFrom, adjacency_iterator>;
  using vertices_size_type = grince::Index;
  using edges_size_type = grince::Index;
  using degree_size_type = grince::Index;
  static vertex_descriptor null_vertex() { return -1; }
};

template <>
struct boost::property_map<grince::GraphView, boost::vertex_index_t> {
  using type = typed_identity_property_map<grince::Index>;
  using const_type = type;
};

namespace grince {

inline Index num_vertices(const GraphView& graph) { return graph.node_count(); }
inline Index out_degree(Index node, const GraphView& graph) { return graph.degree(node); }
inline Index source(Edge edge, const GraphView& /*graph*/) { return edge.source; }
inline Index target(Edge edge, const GraphView& /*graph*/) { return edge.target; }

inline auto vertices(const GraphView& graph) {
  return std::pair(boost::counting_iterator<Index>(0), boost::counting_iterator<Index>(graph.node_count()));
}

inline auto adjacent_vertices(Index node, const GraphView& graph) {
  const auto row = graph.neighbours(node);
  return std::pair(row.data(), row.data() + row.size());
}

inline auto out_edges(Index node, const GraphView& graph) {
  using Iterator = boost::graph_traits<GraphView>::out_edge_iterator;
  const auto [begin, end] = adjacent_vertices(node, graph);
  return std::pair(Iterator(begin, {node}), Iterator(end, {node}));
}

inline auto get(boost::vertex_index_t /*tag*/, const GraphView& /*graph*/) {
  return boost::typed_identity_property_map<Index>();
}

inline Index get(boost::vertex_index_t /*tag*/, const GraphView& /*graph*/, Index node) { return node; }

}  // namespace grince
