#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grince/graph/graph.h"

namespace grince {

/// How many feature columns of each kind the graphs of a data set have.
struct Columns {
  Index node_labels = 0;
  Index node_attributes = 0;
  Index edge_labels = 0;
  Index edge_attributes = 0;

  bool operator==(const Columns&) const = default;
};

GRINCE_API Columns columns_of(const GraphView& graph);

/// In words, such as "1 node label, 3 node attributes"; empty if there are none.
GRINCE_API std::string to_string(const Columns& columns);

struct DatasetSummary {
  Index graphs = 0;   ///< that have nodes
  Index skipped = 0;  ///< that have none
  std::int64_t nodes = 0;
  std::int64_t edges = 0;  ///< distinct and undirected
  Index classes = 0;
};

/// Graphs with the same feature columns, in flat storage.
///
/// A graph without nodes is *skipped*: it takes no part in training or evaluation, but keeps its place, so
/// that row i of every output belongs to record i of the input.
class GRINCE_API Dataset {
 public:
  /// The name says whose numbering the integer labels follow; see EmbedOptions::same_labels.
  explicit Dataset(std::string name = "") : name_(std::move(name)) {}

  /// Copies a graph in. Either every graph has a class label or none has, and likewise for `attributes`.
  void add(const GraphView& graph, std::optional<Label> label = {}, std::span<const float> attributes = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Index size() const { return static_cast<Index>(starts_.size()) - 1; }
  [[nodiscard]] const Columns& columns() const { return columns_; }

  /// Valid until the next `add`.
  GraphView operator[](Index graph) const;

  /// The class of each graph, or nothing.
  [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }

  /// Real-valued properties of each graph.
  [[nodiscard]] TableView<float> graph_attributes() const { return graph_attributes_; }

  /// The graphs that are not skipped.
  [[nodiscard]] std::vector<Index> usable() const;

  [[nodiscard]] Dataset subset(std::span<const Index> graphs) const;
  [[nodiscard]] DatasetSummary summary() const;

  /// A hash of the graphs and their features, without the graph labels.
  [[nodiscard]] std::uint64_t hash() const;

  /// What the reader repaired in the edge lists.
  EdgeRepairs repairs;

 private:
  struct Start {
    std::size_t node = 0;
    std::size_t arc = 0;
  };

  std::string name_;
  Columns columns_;
  std::vector<Start> starts_{1};
  std::vector<Index> offsets_;  // one more than its nodes for each graph, so that views need no copy
  std::vector<Index> targets_;
  Features nodes_;
  Features arcs_;
  std::vector<Label> labels_;
  Table<float> graph_attributes_;
};

}  // namespace grince
