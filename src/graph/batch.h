#pragma once

#include <vector>

#include "graph/csr.h"
#include "graph/refinement.h"
#include "graph/vocabulary.h"

namespace grince {

/// A sparse matrix, and the transpose that gradients flow through.
struct SparseMap {
  Csr forward;
  Csr backward = {};       ///< filled for training only, and not if `symmetric`
  Csr by_tag = {};         ///< only where entries have tags
  bool symmetric = false;  ///< `forward` is its own transpose
};

/// The rows of one encoder layer.
///
/// Nodes that have the same colour after k rounds of Weisfeiler-Leman refinement have the same state in
/// layer k, so they share a row (Bollen et al., arXiv:2304.14793). Without merging every count is 1.
struct Level {
  SparseMap neighbours;       ///< rows x previous rows: how many neighbours of a row's node have that row
  SparseMap self;             ///< rows x previous rows: the node's own
  SparseMap pool;             ///< graphs x rows: how many of a graph's nodes have that row
  std::vector<float> counts;  ///< nodes in each row
};

/// Several graphs as the encoder reads them.
struct Batch {
  SparseMap lookup;               ///< input rows x the vocabulary's slots
  std::vector<float> attributes;  ///< input rows x attributes
  std::vector<Level> levels;      ///< for each layer; layers past the end share the last
  std::vector<float> sizes;       ///< nodes in each graph
  Index node_count = 0;
};

struct BatchOptions {
  Index layers = 1;
  /// Layers are merged while their rows are at most this share of the nodes; 0 merges nothing.
  double merge_up_to = 0;
  bool for_training = true;
};

/// The disjoint union of the graphs that were added, with their features encoded.
class BatchBuilder {
 public:
  explicit BatchBuilder(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  void add(const GraphView& graph);

  Batch finish(const BatchOptions& options) &&;

 private:
  Colouring merge_levels(Batch& batch, const BatchOptions& options) const;
  Level unmerged_level(Csr membership) &&;

  const Vocabulary& vocabulary_;
  Csr adjacency_;  // its weights are filled only if an unmerged level needs them
  std::vector<Index> first_nodes_{0};
  std::vector<Index> slots_;
  std::vector<float> attributes_;
};

}  // namespace grince
