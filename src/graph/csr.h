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
  std::vector<Index> tags = {};  ///< a second index for each entry, such as its edge type; or none

  [[nodiscard]] Index row_count() const { return count_of(offsets) - 1; }
  [[nodiscard]] Indices row(Index index) const {
    return Indices(columns).subspan(offsets[index], offsets[index + 1] - offsets[index]);
  }
};

/// The matrix whose row i is 1 at each of the `per_row` columns that start at `columns[i * per_row]`.
Csr selection(std::vector<Index> columns, Index column_count, Index per_row = 1);

/// Entries keep their tags.
Csr transpose(const Csr& matrix);

/// The same entries by tag: tags become rows, rows columns, and columns tags.
Csr by_tag(Csr matrix, Index tag_count);

/// Renames column c to `new_column[c]`, and joins the entries of a row that then coincide.
Csr merge_columns(const Csr& matrix, Indices new_column, Index new_column_count);

}  // namespace grince
