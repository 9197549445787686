#include "datasets/tudataset.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/span.h"
#include "grince/datasets/load.h"

namespace grince {
namespace {

constexpr Index max_ids_without_nodes = 1'000'000;

std::string short_name(const TextFile& file) { return std::filesystem::path(file.name).filename().string(); }

/// How many nodes, edges or graphs there are, and the file that says so.
struct Extent {
  Index count;
  std::string_view items;
  const TextFile& file;
};

template <class T>
void check_length(const TextFile& file, const Table<T>& table, const Extent& extent) {
  if (file.name.empty() || row_count(table) == extent.count) return;
  fail_at_row(file, std::min(row_count(table), extent.count), "the file has {} rows, but {} lists {} {}",
              row_count(table), short_name(extent.file), extent.count, extent.items);
}

Features parse_features(const TextFile& labels, const TextFile& attributes, const Extent& extent) {
  Features features{parse_table<Label>(labels), parse_table<float>(attributes)};
  check_length(labels, features.labels, extent);
  check_length(attributes, features.attributes, extent);
  return features;
}

/// Ids as the file counts them, from 1, made to count from 0.
std::vector<Index> parse_ids(const TextFile& file, Index columns, std::string_view kind) {
  Table<Index> table = parse_table<Index>(file);
  if (table.columns != 0 && table.columns != columns) {
    fail_at_row(file, 0, "{} values in a row, expected {}", table.columns, columns);
  }
  for (Index i = 0; i < count_of(table.values); ++i) {
    if (table.values[i] < 1)
      fail_at_row(file, i / columns, "{} {} does not exist (ids start at 1)", kind, table.values[i]);
    --table.values[i];
  }
  return std::move(table.values);
}

/// The graph of each edge.
std::vector<Index> find_edge_owners(const TuFiles& files, Indices ends, Indices graph_of_node) {
  std::vector<Index> owners(ends.size() / 2);
  for (Index edge = 0; edge < count_of(owners); ++edge) {
    const Index from = ends[2 * std::size_t(edge)];
    const Index to = ends[2 * std::size_t(edge) + 1];
    if (std::max(from, to) >= count_of(graph_of_node)) {
      fail_at_row(files.edges, edge, "node {} does not exist ({} lists {} nodes)", std::max(from, to) + 1,
                  short_name(files.graph_indicator), graph_of_node.size());
    }
    if (graph_of_node[from] != graph_of_node[to]) {
      fail_at_row(files.edges, edge, "the edge joins node {} of graph {} to node {} of graph {}", from + 1,
                  graph_of_node[from] + 1, to + 1, graph_of_node[to] + 1);
    }
    owners[edge] = graph_of_node[from];
  }
  return owners;
}

/// What the files say of whole graphs.
struct GraphRecords {
  Table<double> labels;
  Table<float> attributes;
  Index count = 0;
  bool labels_are_classes = false;

  GraphRecords(const TuFiles& files, Indices graph_of_node)
      : labels(parse_table<double>(files.graph_labels)),
        attributes(parse_table<float>(files.graph_attributes)) {
    const auto last = std::ranges::max_element(graph_of_node);
    if (*last - count_of(graph_of_node) >= max_ids_without_nodes) {
      fail_at_row(files.graph_indicator, static_cast<Index>(last - graph_of_node.begin()),
                  "graph {} leaves more than the limit of {} ids without nodes", *last + 1,
                  max_ids_without_nodes);
    }
    count = *last + 1;

    check_length(files.graph_labels, labels, {count, "graphs", files.graph_indicator});
    check_length(files.graph_attributes, attributes, {count, "graphs", files.graph_indicator});

    labels_are_classes =
        labels.columns == 1 && std::ranges::all_of(labels.values, [](double value) {
          return value == std::floor(value) && std::abs(value) <= std::numeric_limits<Label>::max();
        });
  }

  [[nodiscard]] std::optional<Label> label(Index graph) const {
    return labels_are_classes ? std::optional(static_cast<Label>(labels.values[graph])) : std::nullopt;
  }

  /// Labels that are no classes follow the attributes, as further real-valued properties.
  [[nodiscard]] std::vector<float> properties(Index graph) const {
    std::vector<float> values;
    append(values, TableView<float>(attributes)[graph]);
    if (!labels_are_classes) append(values, TableView<double>(labels)[graph]);
    return values;
  }
};

}  // namespace

Dataset parse_tudataset(const TuFiles& files) {
  const std::vector<Index> graph_of_node = parse_ids(files.graph_indicator, 1, "graph");
  if (graph_of_node.empty()) fail_at_row(files.graph_indicator, 0, "the file lists no nodes");
  const GraphRecords records(files, graph_of_node);
  const std::vector<Index> ends = parse_ids(files.edges, 2, "node");
  const Groups edges_of(find_edge_owners(files, ends, graph_of_node), records.count);
  const Groups nodes_of(graph_of_node, records.count);
  const Features node_features = parse_features(files.node_labels, files.node_attributes,
                                                {count_of(graph_of_node), "nodes", files.graph_indicator});
  const Features edge_features = parse_features(files.edge_labels, files.edge_attributes,
                                                {count_of(edges_of.items), "edges", files.edges});

  Dataset data(files.name);
  std::vector<Index> place_in_graph(graph_of_node.size());
  std::vector<Edge> edges;
  for (Index graph = 0; graph < records.count; ++graph) {
    const Indices nodes = nodes_of[graph];
    for (Index i = 0; i < count_of(nodes); ++i) place_in_graph[nodes[i]] = i;
    edges.clear();
    for (const std::size_t edge : edges_of[graph]) {
      edges.push_back({place_in_graph[ends[2 * edge]], place_in_graph[ends[2 * edge + 1]]});
    }
    data.add(Graph(count_of(nodes), edges, select_rows(node_features, nodes),
                   select_rows(edge_features, edges_of[graph]), &data.repairs),
             records.label(graph), records.properties(graph));
  }
  return data;
}

Dataset read_tudataset(const std::filesystem::path& path) { return parse_tudataset(read_tu_files(path)); }

}  // namespace grince
