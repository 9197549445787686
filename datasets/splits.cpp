#include "grince/datasets/splits.h"

#include <algorithm>

#include "base/fail.h"
#include "base/span.h"

namespace grince {

std::vector<Index> stratified_folds(std::span<const Label> labels, Index folds, Random random) {
  require(folds >= 2, "stratified_folds: expected at least 2 folds, got {}", folds);
  std::vector<Index> order = random.sample(count_of(labels), count_of(labels));
  std::ranges::stable_sort(order, {}, [&](Index item) { return labels[item]; });
  std::vector<Index> fold_of(labels.size());
  for (Index place = 0; place < count_of(order); ++place) fold_of[order[place]] = place % folds;
  return fold_of;
}

}  // namespace grince
