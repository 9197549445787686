#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "grince/base/api.h"

namespace grince {

/// A category, as the data's own files number it.
using Label = std::int32_t;

/// The label of a node whose features are hidden.
inline constexpr Label masked_label = std::numeric_limits<Label>::min();

/// Borrowed rows of equal length. Without columns it stands for "none".
template <class T>
struct TableView {
  std::span<const T> values;  ///< row-major
  Index columns = 0;

  std::span<const T> operator[](Index row) const {
    return values.subspan(static_cast<std::size_t>(row) * columns, columns);
  }
};

/// Owned rows of equal length: `{{6, 6, 8}}` is one column, `{{0.f, 1.f, 2.f, 3.f}, 2}` two.
template <class T>
struct Table {
  std::vector<T> values = {};  ///< row-major
  Index columns = values.empty() ? 0 : 1;

  operator TableView<T>() const { return {values, columns}; }
};

struct FeatureView {
  TableView<Label> labels = {};
  TableView<float> attributes = {};
};

/// What is known of each node, or of each edge: a row of categories and a row of real numbers.
struct Features {
  Table<Label> labels = {};
  Table<float> attributes = {};

  operator FeatureView() const { return {labels, attributes}; }
};

/// A copy of these rows, in this order.
GRINCE_API Features select_rows(const FeatureView& features, std::span<const Index> rows);

struct Edge {
  Index source;
  Index target;

  auto operator<=>(const Edge&) const = default;
};

/// A borrowed undirected graph without loops, in CSR form. Each edge is two arcs, one from each end.
struct GraphView {
  std::span<const Index> offsets;  ///< node v has arcs [offsets[v], offsets[v + 1])
  std::span<const Index> targets;  ///< for each arc, ascending within a node
  FeatureView nodes;
  FeatureView arcs;

  [[nodiscard]] Index node_count() const { return static_cast<Index>(offsets.size()) - 1; }
  [[nodiscard]] Index edge_count() const { return static_cast<Index>(targets.size() / 2); }
  [[nodiscard]] Index degree(Index node) const { return offsets[node + 1] - offsets[node]; }
  [[nodiscard]] std::span<const Index> neighbours(Index node) const {
    return targets.subspan(offsets[node], degree(node));
  }
  /// The arc from `source` to `target`, or -1.
  [[nodiscard]] GRINCE_API Index find_arc(Index source, Index target) const;
};

/// What it took to make an edge list simple and undirected.
struct EdgeRepairs {
  std::int64_t repeats = 0;  ///< listed again in the same direction, and counted once
  std::int64_t one_way = 0;  ///< listed in one direction only, and mirrored
  std::int64_t loops = 0;    ///< dropped

  bool operator==(const EdgeRepairs&) const = default;
};

/// An owned graph. It converts to GraphView, which is what everything else takes.
class GRINCE_API Graph {
 public:
  /// A graph without nodes.
  Graph() = default;

  /// From an edge list, in one direction or both: `Graph(3, {{0, 1}, {1, 2}}, {.labels = {{6, 6, 8}}})`.
  /// `edge_features` has a row for each listed edge. An arc takes the row of its first listing, else that of
  /// its reverse. What had to be repaired is added to `repairs`.
  Graph(Index node_count, const std::vector<Edge>& edges, Features node_features = {},
        const Features& edge_features = {}, EdgeRepairs* repairs = nullptr);

  explicit Graph(const GraphView& graph);

  /// The subgraph induced by the nodes whose entry in `keep` is not 0.
  Graph(const GraphView& graph, std::span<const std::uint8_t> keep);

  [[nodiscard]] GraphView view() const { return {offsets_, targets_, nodes_, arcs_}; }
  operator GraphView() const { return view(); }

  /// A node's features, to be changed in place.
  std::span<Label> node_labels(Index node) { return row(nodes_.labels, node); }
  std::span<float> node_attributes(Index node) { return row(nodes_.attributes, node); }

  /// Sets a node's labels to `masked_label`. A graph without labels gains a column of zeros to carry it.
  void mask_labels(Index node);

 private:
  template <class T>
  static std::span<T> row(Table<T>& table, Index node) {
    return std::span(table.values).subspan(static_cast<std::size_t>(node) * table.columns, table.columns);
  }

  std::vector<Index> offsets_{0};
  std::vector<Index> targets_;
  Features nodes_;
  Features arcs_;
};

}  // namespace grince
