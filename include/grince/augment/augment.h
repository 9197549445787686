#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grince/base/random.h"
#include "grince/graph/graph.h"

namespace grince {

// In every augmentation `rate`, in [0, 1], is the share of the graph that is disturbed, and 0 is the
// identity. Counts round stochastically, so that small graphs are disturbed too. A view keeps at least one
// node, and carries its node and edge features.

/// Removes that share of nodes.
GRINCE_API Graph drop_nodes(const GraphView& graph, double rate, Random& random);

/// Removes that share of edges and adds as many that were absent, as far as there is room. Added edges take
/// the features of removed ones.
GRINCE_API Graph perturb_edges(const GraphView& graph, double rate, Random& random);

/// Gives that share of nodes `masked_label` and the graph's mean attributes.
GRINCE_API Graph mask_attributes(const GraphView& graph, double rate, Random& random);

/// Grows a connected set from a random node by a random frontier until 1 - rate of the nodes are in it,
/// starting again elsewhere when a component runs out.
GRINCE_API Graph grow_subgraph(const GraphView& graph, double rate, Random& random);

/// A named way to make a view: `{"node-drop", drop_nodes}`, or a function of your own. It is called from
/// several threads at once, and takes all its randomness from `random` so that runs repeat.
struct GRINCE_API Augmentation {
  std::string name;
  std::function<Graph(const GraphView& graph, double rate, Random& random)> apply;

  /// The same with a rate of its own, whatever rate it is called with.
  [[nodiscard]] Augmentation at(double rate) const;
};

/// Applies each step to the result of the one before.
GRINCE_API Augmentation sequence(std::vector<Augmentation> steps);

/// Applies one of `pool`, drawn anew for each graph.
GRINCE_API Augmentation random_choice(std::vector<Augmentation> pool);

/// From built-in names: `,` is a random choice, `+` a sequence and `:` a rate, as in
/// "node-drop:0.2+attribute-mask,subgraph".
GRINCE_API Augmentation parse_augmentation(std::string_view text);

/// Node drop, edge perturbation, attribute mask or subgraph, at random (You et al., NeurIPS 2020).
GRINCE_API Augmentation standard_augmentation();

}  // namespace grince
