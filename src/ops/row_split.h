#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "graph/csr.h"
#include "ops/csr_view.h"

namespace grince::ops {

/// The arrays of a RowSplit.
struct RowSplitPlan {
  std::vector<Index> piece_bounds;
  std::vector<Index> first_pieces{0};

  explicit RowSplitPlan(const Csr& matrix) {
    for (Index row = 0; row < matrix.row_count(); ++row) {
      const Index end = matrix.offsets[row + 1];
      const Index entries = end - matrix.offsets[row];
      if (entries <= RowSplit::longest_whole_row) continue;
      // With pieces of the square root, neither pass leaves a thread more than that to do.
      const Index length = std::max(RowSplit::longest_whole_row / 2, static_cast<Index>(std::sqrt(entries)));
      for (Index left = entries; left > 0; left -= length) {
        piece_bounds.insert(piece_bounds.end(), {row, end - left, end - std::max(left - length, 0)});
      }
      first_pieces.push_back(count_of(piece_bounds) / 3);
    }
  }
};

}  // namespace grince::ops
