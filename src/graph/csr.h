#pragma once

#include <vector>

#include "base/span.h"

namespace grince {

/// A sparse matrix by rows. A column may stand twice in a row; its weights then add up.
struct Csr {
  Index column_count = 0;
  std::vector<Index> offsets = {0};
  std::vector<Index> columns = {};
  std::vector<float> weights = {};

  [[nodiscard]] Index row_count() const { return count_of(offsets) - 1; }
  [[nodiscard]] Indices row(Index index) const {
    return Indices(columns).subspan(offsets[index], offsets[index + 1] - offsets[index]);
  }
};

/// The matrix whose row i is 1 at each of the `per_row` columns that start at `columns[i * per_row]`.
Csr selection(std::vector<Index> columns, Index column_count, Index per_row = 1);

Csr transpose(const Csr& matrix);

/// Renames column c to `new_column[c]`, and joins the entries of a row that then coincide.
Csr merge_columns(const Csr& matrix, Indices new_column, Index new_column_count);

}  // namespace grince
