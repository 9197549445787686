#pragma once

#include <vector>

#include "eval/kernel.h"

namespace grince {

struct Split {
  std::vector<Index> train;
  std::vector<Index> test;
};

/// The outer folds of one evaluation. Its *items* number the rows that take part, from 0.
class Protocol {
 public:
  /// `labels` and `options.fold_of` have an entry for every row, also for those not in `rows`.
  Protocol(std::span<const Label> labels, std::vector<Index> rows, EvalOptions options);

  /// On the graphs that are not skipped.
  Protocol(const Dataset& data, EvalOptions options);

  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  [[nodiscard]] const std::vector<Split>& splits() const { return splits_; }

  /// Scores the outer folds `chosen` on `embeddings`, which has all rows.
  [[nodiscard]] Score score(const Matrix& embeddings, Indices chosen) const;
  [[nodiscard]] Score score(const Pairwise& kernel) const;
  [[nodiscard]] Score score_majority() const;

 private:
  [[nodiscard]] std::size_t budget() const {
    return static_cast<std::size_t>(options_.memory_mb * (1 << 20));
  }
  [[nodiscard]] Score run(const KernelForFold& kernel_for, Indices chosen, std::size_t budget) const;
  void check_classes() const;

  EvalOptions options_;
  std::vector<Index> rows_;
  std::vector<Label> labels_;  // for each item
  std::vector<Split> splits_;
};

}  // namespace grince
