#pragma once

namespace grince {

/// What the encoder reads of each node, beside its labels (or a constant, where there are none).
struct FeatureOptions {
  bool attributes = true;              ///< the node's real-valued attributes
  bool standardise_attributes = true;  ///< each to mean 0 and deviation 1 over the training nodes
  bool degree = false;                 ///< its degree, in bins that widen from 8 on
};

}  // namespace grince
