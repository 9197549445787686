#include "augment/rate.h"
#include "base/span.h"

namespace grince {
namespace {

/// Up to `count` different pairs of nodes that are no edges, uniformly.
std::vector<Edge> sample_absent(const GraphView& graph, Index count, Random& random) {
  const Index nodes = graph.node_count();
  std::vector<Edge> absent;

  // In a dense graph random pairs mostly miss, but listing all pairs costs no more than the edges do.
  const std::int64_t pairs = std::int64_t{nodes} * (nodes - 1) / 2;
  if (pairs <= 4 * std::int64_t{graph.edge_count()}) {
    for (Index source = 0; source < nodes; ++source) {
      auto present = std::ranges::upper_bound(graph.neighbours(source), source);
      for (Index target = source + 1; target < nodes; ++target) {
        if (present != graph.neighbours(source).end() && *present == target) {
          ++present;
        } else {
          absent.push_back({source, target});
        }
      }
    }
    count = std::min(count, count_of(absent));
    random.sample_to_front(std::span(absent), count);
    absent.resize(count);
    return absent;
  }

  while (count_of(absent) < count) {
    while (count_of(absent) < count) {
      const Index one = random.below(nodes);
      const Index other = random.below(nodes);
      if (one != other && graph.find_arc(one, other) < 0)
        absent.push_back({std::min(one, other), std::max(one, other)});
    }
    std::ranges::sort(absent);
    absent.erase(std::unique(absent.begin(), absent.end()), absent.end());
  }
  return absent;
}

}  // namespace

Graph perturb_edges(const GraphView& graph, double rate, Random& random) {
  std::vector<Edge> edges(graph.edge_count() + 1);
  std::vector<Index> arcs(edges.size());
  Index listed = 0;
  for (Index source = 0; source < graph.node_count(); ++source) {
    for (Index arc = graph.offsets[source]; arc < graph.offsets[source + 1]; ++arc) {
      edges[listed] = {source, graph.targets[arc]};
      arcs[listed] = arc;
      listed += source < graph.targets[arc] ? 1 : 0;
    }
  }
  edges.pop_back();
  arcs.pop_back();
  // Features may differ by direction, so where there are any, both directions are listed.
  const bool has_features = graph.arcs.labels.columns + graph.arcs.attributes.columns > 0;
  if (has_features) {
    for (Index edge = 0; edge < listed; ++edge)
      arcs.push_back(graph.find_arc(edges[edge].target, edges[edge].source));
  }

  const std::vector<Index> removed = random.sample(listed, disturbed_count(listed, rate, random));
  const std::vector<Edge> added = sample_absent(graph, count_of(removed), random);
  for (Index i = 0; i < count_of(removed); ++i) {
    edges[removed[i]] = i < count_of(added) ? added[i] : Edge{0, 0};  // Graph drops loops
  }
  if (has_features) {
    for (Index edge = 0; edge < listed; ++edge) edges.push_back({edges[edge].target, edges[edge].source});
  }
  return {graph.node_count(), edges, select_rows(graph.nodes, first_indices(graph.node_count())),
          select_rows(graph.arcs, arcs)};
}

}  // namespace grince
