#pragma once

#include <set>
#include <vector>

#include "graph/batch.h"
#include "grince/base/random.h"

namespace grince::test {

/// Node i has the label i, so that a view shows which nodes it kept.
Graph numbered(Index nodes, const std::vector<Edge>& edges);
Graph path(Index nodes);
Graph cycle(Index nodes);
Graph complete(Index nodes);

/// Every arc.
std::set<Edge> arcs_of(const GraphView& graph);

bool same_graph(const GraphView& one, const GraphView& other);

/// Sparse graphs with few labels, so that many nodes merge; among them a star, a lone node and one without
/// edges.
Dataset random_graphs(Random random, Index graphs = 12, Index attributes = 0);

Batch batch_of(const Dataset& data, const Vocabulary& vocabulary, const BatchOptions& options);

template <class T>
std::vector<T> copy_of(std::span<const T> values) {
  return {values.begin(), values.end()};
}

}  // namespace grince::test
