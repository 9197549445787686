#include "graph/batch.h"

#include <algorithm>
#include <limits>
#include <ranges>

#include "base/fail.h"

namespace grince {
namespace {

void append_shifted(std::vector<Index>& to, Indices values, Index shift) {
  const auto start = std::ssize(to);
  append(to, values);
  std::for_each(to.begin() + start, to.end(), [shift](Index& value) { value += shift; });
}

std::vector<float> column_sums(const Csr& matrix) {
  std::vector<double> sums(matrix.column_count);
  for (std::size_t entry = 0; entry < matrix.columns.size(); ++entry)
    sums[matrix.columns[entry]] += matrix.weights[entry];
  return {sums.begin(), sums.end()};
}

/// The same level for a layer whose previous rows are merged.
Level reading_merged_rows(Level level, const Colouring& previous) {
  for (SparseMap* map : {&level.neighbours, &level.self}) {
    for (Index& column : map->forward.columns) column = previous.colour[column];
    map->forward.column_count = previous.count;
    map->symmetric = false;
  }
  return level;
}

void add_transposes(Batch& batch) {
  std::vector maps{&batch.lookup};
  for (Level& level : batch.levels) maps.insert(maps.end(), {&level.neighbours, &level.self, &level.pool});
  for (SparseMap* map : maps) {
    if (!map->symmetric) map->backward = transpose(map->forward);
  }
}

}  // namespace

void BatchBuilder::add(const GraphView& graph) {
  if (graph.node_count() == 0) fail("a view must keep at least one node");
  const std::size_t entries = std::max(adjacency_.columns.size() + graph.targets.size(),
                                       slots_.size() + graph.offsets.size() * vocabulary_.slots_per_node());
  if (entries >= std::numeric_limits<Index>::max())
    fail("the batch is too large for 32-bit indices; lower batch-size");

  vocabulary_.encode(graph, slots_, attributes_);
  append_shifted(adjacency_.offsets, graph.offsets.subspan(1), count_of(adjacency_.columns));
  append_shifted(adjacency_.columns, graph.targets, first_nodes_.back());
  first_nodes_.push_back(adjacency_.row_count());
  adjacency_.column_count = adjacency_.row_count();
}

/// Fills the batch's input rows and levels for as long as merging pays, and returns each node's last row.
Colouring BatchBuilder::merge_levels(Batch& batch, const BatchOptions& options) const {
  const Index slots = vocabulary_.slot_count();
  const Index nodes = batch.node_count;
  Colouring rows{slots_, slots};
  if (vocabulary_.slots_per_node() == 1) {
    batch.lookup = {.forward = selection(first_indices(slots), slots), .symmetric = true};
  } else {
    const Csr slots_of_nodes = selection(slots_, slots, vocabulary_.slots_per_node());
    if (auto inputs =
            refine(slots_of_nodes, std::vector<Index>(nodes), {first_indices(slots), slots}, nodes)) {
      batch.lookup = {std::move(inputs->neighbours)};
      rows = std::move(inputs->nodes);
    }
  }
  while (count_of(batch.levels) < options.layers) {
    auto finer = refine(adjacency_, rows.colour, rows, static_cast<Index>(options.merge_up_to * nodes));
    if (!finer) break;
    batch.levels.push_back({.neighbours = {std::move(finer->neighbours)},
                            .self = {selection(std::move(finer->own), rows.count)},
                            .pool = {},
                            .counts = {}});
    rows = std::move(finer->nodes);
  }
  return rows;
}

Level BatchBuilder::unmerged_level(Csr membership) && {
  const Index nodes = adjacency_.row_count();
  adjacency_.weights.assign(adjacency_.columns.size(), 1);
  return {.neighbours = {.forward = std::move(adjacency_), .symmetric = true},
          .self = {.forward = selection(first_indices(nodes), nodes), .symmetric = true},
          .pool = {std::move(membership)},
          .counts = std::vector<float>(nodes, 1)};
}

Batch BatchBuilder::finish(const BatchOptions& options) && {
  Batch batch;
  const Index nodes = batch.node_count = adjacency_.row_count();
  Csr membership{nodes, first_nodes_, first_indices(nodes), std::vector<float>(nodes, 1)};
  for (Index graph = 0; graph < membership.row_count(); ++graph) {
    batch.sizes.push_back(static_cast<float>(membership.row(graph).size()));
  }

  const bool may_merge = options.merge_up_to > 0 && vocabulary_.attribute_count() == 0;
  const Colouring rows = may_merge ? merge_levels(batch, options) : Colouring{};
  const bool merged = !batch.levels.empty();
  if (!merged) {
    batch.lookup = {selection(std::move(slots_), vocabulary_.slot_count(), vocabulary_.slots_per_node())};
    batch.attributes = std::move(attributes_);
  }

  // Each level's readout follows from the finer one's, which has fewer entries than there are nodes.
  const Csr* finer_pool = &membership;
  Indices row_of_finer = rows.colour;
  for (Level& level : std::views::reverse(batch.levels)) {
    level.pool = {merge_columns(*finer_pool, row_of_finer, level.self.forward.row_count())};
    level.counts = column_sums(level.pool.forward);
    finer_pool = &level.pool.forward;
    row_of_finer = level.self.forward.columns;
  }

  if (count_of(batch.levels) < options.layers) {
    Level plain = std::move(*this).unmerged_level(std::move(membership));
    if (merged) batch.levels.push_back(reading_merged_rows(plain, rows));
    if (count_of(batch.levels) < options.layers) batch.levels.push_back(std::move(plain));
  }
  if (options.for_training) add_transposes(batch);
  return batch;
}

}  // namespace grince
