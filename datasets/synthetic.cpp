#include "grince/datasets/synthetic.h"

#include <array>
#include <set>

#include "base/option_table.h"
#include "base/span.h"
#include "grince/base/random.h"

namespace grince {
namespace {

constexpr Index motif_size = 5;
constexpr Index background_per_motif = 15;
constexpr double marked_share = 0.03;

const std::array<std::vector<Edge>, 3> motifs{{
    {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}},                  // house
    {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}, {2, 4}, {3, 4}},  // wheel
    {{0, 1}, {1, 4}, {4, 0}, {2, 3}, {3, 4}, {4, 2}},                  // triangles that share a node
}};

OptionTable<MotifOptions> option_table() {
  return {{member_option("graphs", &MotifOptions::graphs, "number of graphs", Range{1, 1e7}),
           member_option("nodes", &MotifOptions::nodes, "mean size of the background", Range{2, 1e7}),
           member_option("degree", &MotifOptions::degree, "mean degree of the background", Range{0, 1e4}),
           member_option("seed", &MotifOptions::seed, "seed")}};
}

/// A random tree, and random edges up to the mean degree.
std::vector<Edge> background(Index nodes, double degree, Random& random) {
  std::set<Edge> edges;
  for (Index node = 1; node < nodes; ++node) edges.insert({random.below(node), node});
  const Index wanted = random.round(std::min(degree, nodes - 1.0) * nodes / 2);
  while (count_of(edges) < wanted) {
    const Index one = random.below(nodes);
    const Index other = random.below(nodes);
    if (one != other) edges.insert({std::min(one, other), std::max(one, other)});
  }
  return {edges.begin(), edges.end()};
}

Graph planted(const std::vector<Edge>& motif, const MotifOptions& options, Random random) {
  const Index base = options.nodes - options.nodes / 3 + random.below(2 * (options.nodes / 3) + 1);
  std::vector<Edge> edges = background(base, options.degree, random);
  Index nodes = base;
  for (Index copy = 0; copy <= base / background_per_motif; ++copy, nodes += motif_size) {
    for (const Edge edge : motif) edges.push_back({nodes + edge.source, nodes + edge.target});
    edges.push_back({random.below(base), nodes + random.below(motif_size)});
  }
  std::vector<Label> labels(nodes);
  for (Label& label : labels) label = random.uniform() < marked_share ? 1 : 0;
  return {nodes, edges, {.labels = {std::move(labels)}}};
}

}  // namespace

Dataset planted_motifs(const MotifOptions& options) {
  option_table().check(options);
  const double arcs = (options.degree + 4) * options.graphs * options.nodes;
  require(arcs <= 1e9, "demo: graphs x nodes x (degree + 4) must be at most 1e9, got {:g}", arcs);
  Dataset data("demo (synthetic)");
  for (Index graph = 0; graph < options.graphs; ++graph) {
    const Label kind = graph % count_of(motifs);
    data.add(planted(motifs.at(kind), options, Random(options.seed, "motifs").fork(graph)), kind);
  }
  return data;
}

MotifOptions configure(const MotifOptions& options, const Settings& settings) {
  return option_table().apply(options, settings);
}

}  // namespace grince
