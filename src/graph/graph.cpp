#include "grince/graph/graph.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/span.h"

namespace grince {
namespace {

template <class T>
Table<T> select(const TableView<T>& table, Indices rows) {
  if (table.columns == 0) return {};
  if (table.columns == 1) return {pick(table.values, rows), 1};
  Table<T> selected{{}, table.columns};
  selected.values.reserve(rows.size() * table.columns);
  for (const Index row : rows) append(selected.values, table[row]);
  return selected;
}

template <class T>
Table<T> copy(const TableView<T>& table) {
  return {{table.values.begin(), table.values.end()}, table.columns};
}

Features copy(const FeatureView& features) { return {copy(features.labels), copy(features.attributes)}; }

void check_features(const FeatureView& features, std::size_t rows, std::string_view owner) {
  const auto check_size = [&](const auto& table, std::string_view kind) {
    require(table.columns >= 0 && table.values.size() == rows * table.columns,
            "Graph: expected {} rows of {} {} {}, got {} values", rows, table.columns, owner, kind,
            table.values.size());
  };
  check_size(features.labels, "labels");
  check_size(features.attributes, "attributes");
  require(std::ranges::all_of(features.attributes.values, [](float value) { return std::isfinite(value); }),
          "Graph: {} attributes must be finite", owner);
}

/// One direction of a listed edge.
struct Candidate {
  Index node;     ///< the end that the enclosing bucket does not name
  Index listing;  ///< the edge's place in the list, plus the list's size for the mirrored direction
};

/// Both directions of every edge but loops, by source, then target, then listing. Two counting sorts.
std::vector<Candidate> sort_candidates(const std::vector<Edge>& edges, const std::vector<Index>& offsets) {
  const Index listed = count_of(edges);
  std::vector<Candidate> by_target(offsets.back());
  std::vector<Index> next = offsets;
  for (Index i = 0; i < listed; ++i) {
    if (const auto [from, to] = edges[i]; from != to) by_target[next[to]++] = {from, i};
  }
  for (Index i = 0; i < listed; ++i) {
    if (const auto [from, to] = edges[i]; from != to) by_target[next[from]++] = {to, listed + i};
  }
  std::vector<Candidate> by_source(offsets.back());
  next = offsets;
  for (Index target = 0; target + 1 < count_of(offsets); ++target) {
    for (Index i = offsets[target]; i < offsets[target + 1]; ++i) {
      by_source[next[by_target[i].node]++] = {target, by_target[i].listing};
    }
  }
  return by_source;
}

}  // namespace

Features select_rows(const FeatureView& features, Indices rows) {
  return {select(features.labels, rows), select(features.attributes, rows)};
}

Index GraphView::find_arc(Index source, Index target) const {
  const auto row = neighbours(source);
  const auto found = std::ranges::lower_bound(row, target);
  return found != row.end() && *found == target ? offsets[source] + static_cast<Index>(found - row.begin())
                                                : -1;
}

Graph::Graph(Index node_count, const std::vector<Edge>& edges, Features node_features,
             const Features& edge_features, EdgeRepairs* repairs)
    : nodes_(std::move(node_features)) {
  require(node_count >= 0, "Graph: the node count is {}", node_count);
  require(edges.size() < (1U << 30), "Graph: {} edges are too many for 32-bit indices", edges.size());
  check_features(nodes_, node_count, "node");
  check_features(edge_features, edges.size(), "edge");

  EdgeRepairs found = repairs != nullptr ? *repairs : EdgeRepairs{};
  std::vector<Index> starts(node_count + 1);
  for (const auto [from, to] : edges) {
    require(std::min(from, to) >= 0 && std::max(from, to) < node_count,
            "Graph: edge ({}, {}) does not fit {} nodes, numbered from 0", from, to, node_count);
    if (from == to) {
      ++found.loops;
    } else {
      ++starts[from + 1];
      ++starts[to + 1];
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const std::vector<Candidate> candidates = sort_candidates(edges, starts);

  std::vector<Index> rows;
  rows.reserve(candidates.size());
  targets_.reserve(candidates.size());
  offsets_.resize(node_count + 1);
  for (Index source = 0; source < node_count; ++source) {
    for (Index i = starts[source]; i < starts[source + 1]; ++i) {
      const auto [target, listing] = candidates[i];
      const bool mirrored = listing >= count_of(edges);
      if (i > starts[source] && candidates[i - 1].node == target) {
        found.repeats += mirrored ? 0 : 1;
        continue;
      }
      found.one_way += mirrored ? 1 : 0;
      targets_.push_back(target);
      rows.push_back(mirrored ? listing - count_of(edges) : listing);
    }
    offsets_[source + 1] = count_of(targets_);
  }
  arcs_ = select_rows(edge_features, rows);
  if (repairs != nullptr) *repairs = found;
}

Graph::Graph(const GraphView& graph)
    : offsets_(graph.offsets.begin(), graph.offsets.end()),
      targets_(graph.targets.begin(), graph.targets.end()),
      nodes_(copy(graph.nodes)),
      arcs_(copy(graph.arcs)) {}

Graph::Graph(const GraphView& graph, std::span<const std::uint8_t> keep) {
  require(count_of(keep) == graph.node_count(), "Graph: expected {} keep flags, got {}", graph.node_count(),
          keep.size());
  // Items are written always and counted only if kept, because a branch on `keep` cannot be predicted.
  std::vector<Index> new_id(keep.size());
  std::vector<Index> kept_nodes(keep.size());
  Index nodes = 0;
  for (Index node = 0; node < graph.node_count(); ++node) {
    new_id[node] = nodes;
    kept_nodes[nodes] = node;
    nodes += keep[node] != 0 ? 1 : 0;
  }
  kept_nodes.resize(nodes);

  std::vector<Index> kept_arcs(graph.targets.size());
  targets_.resize(graph.targets.size());
  offsets_.resize(nodes + 1);
  Index arcs = 0;
  for (Index i = 0; i < nodes; ++i) {
    for (Index arc = graph.offsets[kept_nodes[i]]; arc < graph.offsets[kept_nodes[i] + 1]; ++arc) {
      kept_arcs[arcs] = arc;
      targets_[arcs] = new_id[graph.targets[arc]];
      arcs += keep[graph.targets[arc]] != 0 ? 1 : 0;
    }
    offsets_[i + 1] = arcs;
  }
  kept_arcs.resize(arcs);
  targets_.resize(arcs);
  nodes_ = select_rows(graph.nodes, kept_nodes);
  arcs_ = select_rows(graph.arcs, kept_arcs);
}

void Graph::mask_labels(Index node) {
  if (nodes_.labels.columns == 0) nodes_.labels = {std::vector<Label>(view().node_count()), 1};
  std::ranges::fill(node_labels(node), masked_label);
}

}  // namespace grince
