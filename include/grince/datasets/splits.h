#pragma once

#include <span>
#include <vector>

#include "grince/base/random.h"
#include "grince/graph/graph.h"

namespace grince {

/// The fold, from 0, of each item. Items are shuffled, and each class is spread evenly over the folds, whose
/// sizes differ by one at most.
GRINCE_API std::vector<Index> stratified_folds(std::span<const Label> labels, Index folds, Random random);

}  // namespace grince
