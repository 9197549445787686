#include <memory>

#include "eval/kernel.h"
#include "graph/batch.h"

namespace grince {
namespace {

/// Graphs x the colours of all rounds: how many nodes have that colour, scaled to rows of length 1.
Csr colour_histograms(const Dataset& data, Indices graphs, Index rounds) {
  const Vocabulary vocabulary = Vocabulary::fit(data, {.attributes = false});
  BatchBuilder builder(vocabulary);
  for (const Index graph : graphs) builder.add(data[graph]);
  const Batch batch = std::move(builder).finish({.layers = rounds, .merge_up_to = 1, .for_training = false});

  const Csr& parents = batch.levels.front().self.forward;
  const Csr initial = merge_columns(batch.levels.front().pool.forward, parents.columns, parents.column_count);
  std::vector parts{&initial};
  for (const Level& level : batch.levels) parts.push_back(&level.pool.forward);

  Csr histograms;
  for (Index graph = 0; graph < count_of(graphs); ++graph) {
    histograms.column_count = 0;
    for (const Csr* part : parts) {
      for (Index entry = part->offsets[graph]; entry < part->offsets[graph + 1]; ++entry) {
        histograms.columns.push_back(histograms.column_count + part->columns[entry]);
        histograms.weights.push_back(part->weights[entry]);
      }
      histograms.column_count += part->column_count;
    }
    const Index begin = histograms.offsets.back();
    histograms.offsets.push_back(count_of(histograms.columns));
    Eigen::Map<Eigen::VectorXf>(&histograms.weights[begin], histograms.offsets.back() - begin).normalize();
  }
  return histograms;
}

}  // namespace

Pairwise subtree_kernel(const Dataset& data, Indices graphs, Index rounds) {
  const auto colours_of = std::make_shared<const Csr>(colour_histograms(data, graphs, rounds));
  const auto graphs_with = std::make_shared<const Csr>(transpose(*colours_of));
  return [=](Indices rows, Indices columns, float* out) {
    std::vector<double> products;
    for (const Index row : rows) {
      products.assign(colours_of->row_count(), 0);
      for (Index entry = colours_of->offsets[row]; entry < colours_of->offsets[row + 1]; ++entry) {
        const Index colour = colours_of->columns[entry];
        const double weight = colours_of->weights[entry];
        for (Index other = graphs_with->offsets[colour]; other < graphs_with->offsets[colour + 1]; ++other) {
          products[graphs_with->columns[other]] += weight * graphs_with->weights[other];
        }
      }
      for (const Index column : columns) *out++ = static_cast<float>(products[column]);
    }
  };
}

}  // namespace grince
