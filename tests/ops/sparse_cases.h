#pragma once

#include <vector>

#include "graph/batch.h"
#include "grince/base/random.h"

namespace grince::test {

/// Empty rows at both ends, rows on either side of where a GPU splits them, and REDDIT-BINARY's largest hub.
inline const std::vector<Index> awkward_rows{0, 1, 2, 3, 4, 5, 0, 63, 64, 65, 96, 97, 3062, 1, 0};

/// A matrix with rows of these lengths, random columns, weights and tags, and its two other orders. Tag 0 is
/// never used, and the others are few, so that their rows are long.
inline SparseMap random_sparse(const std::vector<Index>& row_lengths, Index columns = 37, Index tags = 4) {
  Random random(row_lengths.size(), "sparse");
  Csr matrix{.column_count = columns};
  for (const Index length : row_lengths) {
    for (Index entry = 0; entry < length; ++entry) {
      matrix.columns.push_back(random.below(columns));
      matrix.weights.push_back(static_cast<float>(random.normal()));
      matrix.tags.push_back(1 + random.below(tags - 1));
    }
    matrix.offsets.push_back(count_of(matrix.columns));
  }
  return {.forward = matrix, .backward = transpose(matrix), .by_tag = by_tag(matrix, tags)};
}

}  // namespace grince::test
