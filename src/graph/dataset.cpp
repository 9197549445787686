#include "grince/graph/dataset.h"

#include <fmt/ranges.h>

#include <bit>
#include <set>

#include "base/fail.h"
#include "base/span.h"
#include "grince/base/random.h"

namespace grince {
namespace {

void append_features(Features& to, const FeatureView& from) {
  append(to.labels.values, from.labels.values);
  append(to.attributes.values, from.attributes.values);
}

template <class T>
TableView<T> slice(const Table<T>& table, Index columns, std::size_t begin, std::size_t end) {
  return {std::span(table.values).subspan(begin * columns, (end - begin) * columns), columns};
}

}  // namespace

Columns columns_of(const GraphView& graph) {
  return {graph.nodes.labels.columns, graph.nodes.attributes.columns, graph.arcs.labels.columns,
          graph.arcs.attributes.columns};
}

std::string to_string(const Columns& columns) {
  std::vector<std::string> parts;
  const auto mention = [&](Index count, std::string_view kind) {
    if (count > 0) parts.push_back(fmt::format("{} {}{}", count, kind, count == 1 ? "" : "s"));
  };
  mention(columns.node_labels, "node label");
  mention(columns.node_attributes, "node attribute");
  mention(columns.edge_labels, "edge label");
  mention(columns.edge_attributes, "edge attribute");
  return fmt::to_string(fmt::join(parts, ", "));
}

void Dataset::add(const GraphView& graph, std::optional<Label> label, std::span<const float> attributes) {
  require(size() == 0 || label.has_value() == !labels_.empty(),
          "Dataset::add: graph {} has {} class label, unlike those before it", size(), label ? "a" : "no");
  require(size() == 0 || count_of(attributes) == graph_attributes_.columns,
          "Dataset::add: graph {} has {} graph attributes, those before it have {}", size(),
          attributes.size(), graph_attributes_.columns);

  // A table without rows says nothing about columns: a graph without edges fits any edge features.
  const Start start = starts_.back();
  Columns own = columns_of(graph);
  Columns expected = columns_;
  const auto reconcile = [&](Index Columns::* kind, bool graph_has_rows, bool set_has_rows) {
    if (!graph_has_rows) own.*kind = expected.*kind;
    if (!set_has_rows) expected.*kind = own.*kind;
  };
  reconcile(&Columns::node_labels, graph.node_count() > 0, start.node > 0);
  reconcile(&Columns::node_attributes, graph.node_count() > 0, start.node > 0);
  reconcile(&Columns::edge_labels, graph.edge_count() > 0, start.arc > 0);
  reconcile(&Columns::edge_attributes, graph.edge_count() > 0, start.arc > 0);
  if (own != expected) {
    fail<UsageError>("Dataset::add: graph {} has the features [{}], those before it have [{}]", size(),
                     to_string(own), to_string(expected));
  }

  const Graph copy(graph);  // `graph` may be one of our own, which growing would move
  const GraphView added = copy;
  columns_ = own;
  append(offsets_, added.offsets);
  append(targets_, added.targets);
  append_features(nodes_, added.nodes);
  append_features(arcs_, added.arcs);
  starts_.push_back({start.node + added.node_count(), targets_.size()});
  if (label) labels_.push_back(*label);
  graph_attributes_.columns = count_of(attributes);
  append(graph_attributes_.values, std::vector(attributes.begin(), attributes.end()));
}

GraphView Dataset::operator[](Index graph) const {
  require(graph >= 0 && graph < size(), "Dataset: there is no graph {} among {}", graph, size());
  const Start begin = starts_[graph];
  const Start end = starts_[graph + 1];
  return {.offsets = std::span(offsets_).subspan(begin.node + graph, end.node - begin.node + 1),
          .targets = std::span(targets_).subspan(begin.arc, end.arc - begin.arc),
          .nodes = {slice(nodes_.labels, columns_.node_labels, begin.node, end.node),
                    slice(nodes_.attributes, columns_.node_attributes, begin.node, end.node)},
          .arcs = {slice(arcs_.labels, columns_.edge_labels, begin.arc, end.arc),
                   slice(arcs_.attributes, columns_.edge_attributes, begin.arc, end.arc)}};
}

std::vector<Index> Dataset::usable() const {
  std::vector<Index> graphs;
  for (Index graph = 0; graph < size(); ++graph) {
    if (starts_[graph + 1].node > starts_[graph].node) graphs.push_back(graph);
  }
  return graphs;
}

Dataset Dataset::subset(Indices graphs) const {
  Dataset part(name_);
  for (const Index graph : graphs) {
    const GraphView view = (*this)[graph];
    part.add(view, labels_.empty() ? std::nullopt : std::optional(labels_[graph]), graph_attributes()[graph]);
  }
  return part;
}

DatasetSummary Dataset::summary() const {
  const std::vector<Index> graphs = usable();
  const std::vector<Label> classes = labels_.empty() ? labels_ : pick(labels_, graphs);
  return {.graphs = count_of(graphs),
          .skipped = size() - count_of(graphs),
          .nodes = static_cast<std::int64_t>(starts_.back().node),
          .edges = static_cast<std::int64_t>(targets_.size() / 2),
          .classes = count_of(std::set(classes.begin(), classes.end()))};
}

std::uint64_t Dataset::hash() const {
  std::uint64_t hash = 0;
  const auto absorb = [&](const auto& values) {
    hash = scramble(hash + values.size() + 1);
    for (const auto value : values) hash = scramble(hash ^ std::bit_cast<std::uint32_t>(value));
  };
  absorb(offsets_);
  absorb(targets_);
  for (const Features* features : {&nodes_, &arcs_}) {
    absorb(features->labels.values);
    absorb(features->attributes.values);
  }
  return hash;
}

}  // namespace grince
