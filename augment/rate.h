#pragma once

#include <algorithm>

#include "base/fail.h"
#include "grince/augment/augment.h"

namespace grince {

inline void check_rate(double rate) {
  require(rate >= 0 && rate <= 1, "rate must be in [0, 1], got {}", rate);
}

/// How many of `total` items to disturb.
inline Index disturbed_count(Index total, double rate, Random& random) {
  check_rate(rate);
  return random.round(rate * total);
}

/// How many nodes to remove: never all.
inline Index removed_node_count(const GraphView& graph, double rate, Random& random) {
  return std::min(disturbed_count(graph.node_count(), rate, random), std::max(graph.node_count() - 1, 0));
}

}  // namespace grince
