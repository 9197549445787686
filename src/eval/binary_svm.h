#pragma once

#include <vector>

#include "eval/kernel.h"

namespace grince {

/// Solves two-class SVMs for ascending values of C, each from the solution before it. One solver serves
/// many problems in turn, so that its matrices are allocated once.
///
/// Each round picks the items that may still move, optimises them in float on a compact copy of their kernel
/// matrix, and then brings every item's residual up to date in double.
class BinarySvm {
 public:
  static constexpr double tolerance = 1e-3;  ///< on the optimality conditions, as in libsvm

  /// `budget` bytes limit its kernel matrices.
  explicit BinarySvm(std::size_t budget) : budget_(budget) {}

  /// Starts a problem: the `positives` first of `items` against the rest. `kernel` must outlive it.
  void start(const Pairwise& kernel, std::vector<Index> items, Index positives);

  /// False if it ran out of steps, as on some linear problems with a large C.
  bool solve(double c);

  /// The decision value of x is the sum of coefficient x kernel(item, x), plus the bias.
  [[nodiscard]] const std::vector<double>& coefficients() const { return coefficients_; }
  [[nodiscard]] double bias() const;

 private:
  /// The highest residual among items that can rise, and the lowest among those that can fall. At the
  /// optimum the first is no higher than the second.
  struct Extremes {
    double rising;
    double falling;
  };

  [[nodiscard]] double sign(Index item) const { return item < positives_ ? 1 : -1; }
  [[nodiscard]] double lower(Index item) const { return item < positives_ ? 0 : -c_; }
  [[nodiscard]] double upper(Index item) const { return item < positives_ ? c_ : 0; }
  [[nodiscard]] Extremes extremes() const;
  [[nodiscard]] std::vector<Index> working_set(const Extremes& extremes);
  [[nodiscard]] float* stored_row(Index item) { return row_at(matrix_.data(), item, padded_count_); }
  void rescale(double c);
  std::function<const float*(Index)> rows_among(Indices chosen);
  std::int64_t optimise(Indices chosen, double target_gap);
  void update_residuals(Indices moved, std::span<const double> changes);

  std::size_t budget_;
  const Pairwise* kernel_ = nullptr;
  std::vector<Index> items_;
  Index positives_ = 0;
  double c_ = 0;
  std::vector<double> coefficients_;  // sign x alpha
  std::vector<double> residuals_;     // sign - K coefficients

  std::vector<Index> newcomers_;  // to the last working set that had to be cut

  Index padded_count_ = 0;
  bool stored_ = false;
  std::vector<float> matrix_;   // of all items, if `stored_`; else room for a few rows
  std::vector<float> compact_;  // of the working set
};

}  // namespace grince
