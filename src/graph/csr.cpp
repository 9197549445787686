#include "graph/csr.h"

#include <numeric>
#include <utility>

namespace grince {

Csr selection(std::vector<Index> columns, Index column_count, Index per_row) {
  Csr matrix{.column_count = column_count,
             .offsets = std::vector<Index>(columns.size() / per_row + 1),
             .weights = std::vector<float>(columns.size(), 1)};
  matrix.columns = std::move(columns);
  for (Index row = 0; row < count_of(matrix.offsets); ++row) matrix.offsets[row] = row * per_row;
  return matrix;
}

Csr transpose(const Csr& matrix) {
  const Index entries = count_of(matrix.columns);
  Csr result{.column_count = matrix.row_count(),
             .offsets = std::vector<Index>(matrix.column_count + 2),
             .columns = std::vector<Index>(entries),
             .weights = std::vector<float>(entries),
             .tags = std::vector<Index>(matrix.tags.size())};
  for (const Index column : matrix.columns) ++result.offsets[column + 2];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());

  // One flat loop over the entries: the ends of short rows are branches that cannot be predicted.
  std::vector<Index> rows_ending(entries + 1);
  for (Index row = 0; row < matrix.row_count(); ++row) ++rows_ending[matrix.offsets[row + 1]];
  Index row = 0;
  for (Index entry = 0; entry < entries; ++entry) {
    row += rows_ending[entry];
    const Index place = result.offsets[matrix.columns[entry] + 1]++;
    result.columns[place] = row;
    result.weights[place] = matrix.weights[entry];
    if (!matrix.tags.empty()) result.tags[place] = matrix.tags[entry];
  }
  result.offsets.pop_back();
  return result;
}

Csr by_tag(Csr matrix, Index tag_count) {
  std::swap(matrix.columns, matrix.tags);
  matrix.column_count = tag_count;
  return transpose(matrix);
}

Csr merge_columns(const Csr& matrix, Indices new_column, Index new_column_count) {
  Csr result{.column_count = new_column_count,
             .offsets = std::vector<Index>(matrix.offsets.size()),
             .columns = std::vector<Index>(matrix.columns.size()),
             .weights = std::vector<float>(matrix.columns.size())};
  std::vector<float> total(new_column_count);
  std::vector<Index> last_row(new_column_count, -1);
  Index entries = 0;
  for (Index row = 0; row < matrix.row_count(); ++row) {
    for (Index entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const Index column = new_column[matrix.columns[entry]];
      total[column] += matrix.weights[entry];
      result.columns[entries] = column;
      entries += std::exchange(last_row[column], row) != row ? 1 : 0;
    }
    for (Index entry = result.offsets[row]; entry < entries; ++entry) {
      result.weights[entry] = std::exchange(total[result.columns[entry]], 0.0F);
    }
    result.offsets[row + 1] = entries;
  }
  result.columns.resize(entries);
  result.weights.resize(entries);
  return result;
}

}  // namespace grince
