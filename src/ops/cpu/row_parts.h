#pragma once

#include <algorithm>
#include <cstdint>

#include "base/parallel.h"
#include "ops/cpu/gin_kernels.h"

namespace grince::cpu {

/// Shares the rows of a sparse matrix among the threads, in ranges of equal work. The ranges depend on the
/// number of threads but not on timing, so sums over them repeat exactly.
class RowParts {
 public:
  /// `dense_work` is what a row costs beside its entries, counted in entries.
  RowParts(const ops::CsrView& matrix, Index width, Index dense_work = 2)
      : matrix_(matrix), dense_work_(dense_work) {
    constexpr std::int64_t worth_a_thread = 1 << 16;
    count_ = static_cast<Index>(
        std::clamp<std::int64_t>(work_before(matrix.rows) * width / worth_a_thread, 1, thread_count()));
  }

  [[nodiscard]] Index count() const { return count_; }

  /// Calls `task(part, rows)` for each part.
  void run(const auto& task) const {
    parallel_for(count_, [&](Index part) { task(part, Rows{first_row(part), first_row(part + 1)}); });
  }

 private:
  [[nodiscard]] std::int64_t work_before(Index row) const { return matrix_.offsets[row] + row * dense_work_; }

  [[nodiscard]] Index first_row(Index part) const {
    const std::int64_t share = work_before(matrix_.rows) * part / count_;
    const Index* found =
        std::partition_point(matrix_.offsets, matrix_.offsets + matrix_.rows, [&](const Index& offset) {
          return work_before(static_cast<Index>(&offset - matrix_.offsets)) < share;
        });
    return static_cast<Index>(found - matrix_.offsets);
  }

  ops::CsrView matrix_;
  std::int64_t dense_work_;
  Index count_;
};

}  // namespace grince::cpu
