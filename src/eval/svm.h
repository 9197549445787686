#pragma once

#include <span>
#include <vector>

#include "eval/binary_svm.h"

namespace grince {

/// One-against-one classifiers for several values of C at once, since they share every kernel value.
class SvmPath {
 public:
  /// `labels` has an entry for every item that `kernel` knows; `kernel` must outlive this.
  SvmPath(const Pairwise& kernel, std::span<const Label> labels, Indices train,
          std::span<const double> c_values, BinarySvm& solver);

  /// A row for each item; a column for each pair of classes, (0, 1), (0, 2), ..., (1, 2), ... and within it
  /// for each C. Positive speaks for the pair's first class.
  [[nodiscard]] Eigen::MatrixXd decision_values(Indices items) const;

  /// For each C, the class with the most votes for each item; the lowest among equals.
  [[nodiscard]] std::vector<std::vector<Label>> predict(Indices items) const;

  [[nodiscard]] bool converged() const { return converged_; }

 private:
  /// The first of the columns in `coefficients_[own]` that belong to its contest with `rival`.
  [[nodiscard]] Index contest(Index own, Index rival) const {
    return (rival < own ? rival : rival - 1) * c_count_;
  }

  const Pairwise& kernel_;
  Index c_count_;
  std::vector<Label> classes_;
  std::vector<std::vector<Index>> members_;    // for each class
  std::vector<Eigen::MatrixXd> coefficients_;  // for each class: members x (rivals, C)
  std::vector<double> biases_;                 // in the order of the decision values
  bool converged_ = true;
};

}  // namespace grince
