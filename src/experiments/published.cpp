#include <algorithm>
#include <array>

#include "grince/experiments/benchmark.h"

namespace grince {
namespace {

constexpr std::array<std::string_view, 4> datasets{"REDDIT-BINARY", "NCI1", "PROTEINS", "DD"};

struct Row {
  std::string_view method;
  std::array<double, datasets.size()> mean;
  std::array<std::optional<double>, datasets.size()> deviation = {};
};

constexpr std::array table{
    Row{"InfoGraph", {0.825, 0.762, 0.744, 0.729}},
    Row{"GraphCL", {0.895, 0.779, 0.744, 0.786}},
    Row{"JOAO", {0.853, 0.781, 0.746, 0.773}},
    Row{"JOAOv2", {0.864, 0.784, 0.741, 0.774}},
    Row{"InfoNCE", {0.899, 0.782, 0.744, 0.786}, {0.004, 0.008, 0.005, 0.008}},
    Row{"RINCE", {0.909, 0.786, 0.747, 0.787}, {0.006, 0.004, 0.008, 0.004}},
};

}  // namespace

std::vector<PublishedFigure> published_figures(std::string_view dataset) {
  const auto column = static_cast<std::size_t>(std::ranges::find(datasets, dataset) - datasets.begin());
  if (column == datasets.size()) return {};
  std::vector<PublishedFigure> figures;
  figures.reserve(table.size());
  for (const Row& row : table)
    figures.push_back({std::string(row.method), row.mean[column], row.deviation[column]});
  return figures;
}

}  // namespace grince
