#include "augment/rate.h"

namespace grince {
namespace {

std::vector<double> mean_attributes(const GraphView& graph) {
  std::vector<double> mean(graph.nodes.attributes.columns);
  for (Index node = 0; node < graph.node_count(); ++node) {
    std::ranges::transform(mean, graph.nodes.attributes[node], mean.begin(), std::plus());
  }
  for (double& value : mean) value /= graph.node_count();
  return mean;
}

}  // namespace

Graph mask_attributes(const GraphView& graph, double rate, Random& random) {
  Graph view(graph);
  const std::vector<double> mean = mean_attributes(graph);
  const Index masked = disturbed_count(graph.node_count(), rate, random);
  for (const Index node : random.sample(graph.node_count(), masked)) {
    view.mask_labels(node);
    std::ranges::copy(mean, view.node_attributes(node).begin());
  }
  return view;
}

}  // namespace grince
