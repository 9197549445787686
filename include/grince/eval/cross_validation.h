#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grince/base/matrix.h"
#include "grince/base/settings.h"
#include "grince/graph/dataset.h"

namespace grince {

enum class SvmKernel : std::uint8_t {
  rbf,     ///< exp(-gamma |x - y|^2), with gamma = 1 / (width x the training fold's variance)
  linear,  ///< gamma (x - mean) . (y - mean), so that the values of C suit any scale of x
};

/// An SVM under nested, stratified cross-validation: each outer fold is scored once, with the C that an
/// inner cross-validation of its training part prefers (the smallest among equals).
struct EvalOptions {
  SvmKernel kernel = SvmKernel::rbf;
  Index folds = 10;
  Index inner_folds = 5;
  std::vector<double> c_values = {0.001, 0.01, 0.1, 1, 10, 100, 1000};  ///< ascending
  double memory_mb = 1024;  ///< for kernel matrices; what does not fit is computed when it is needed
  std::uint64_t seed = 0;   ///< with the labels, it alone decides the folds

  /// Your own outer fold for each row, numbered from 0. Empty: `folds` stratified ones.
  std::vector<Index> fold_of = {};
  Notify on_warning = {};
};

struct GRINCE_API Score {
  std::vector<double> folds;     ///< accuracy on each outer fold, as a fraction
  std::vector<double> chosen_c;  ///< for each outer fold

  [[nodiscard]] double mean() const;
};

/// Scores embeddings, one row for each label. Rows that are all NaN (skipped graphs) are left out. Several
/// classes are told apart one against one.
GRINCE_API Score cross_validate(const Matrix& embeddings, std::span<const Label> labels,
                                const EvalOptions& options = {});

/// The same protocol and folds with the normalised Weisfeiler-Leman subtree kernel on node labels
/// (Shervashidze et al., JMLR 2011) in place of embeddings.
GRINCE_API Score cross_validate_subtree_kernel(const Dataset& data, Index rounds,
                                               const EvalOptions& options = {});

/// The same folds, each answered with its training part's most frequent class.
GRINCE_API Score cross_validate_majority(const Dataset& data, const EvalOptions& options = {});

/// In words, to stand beside a score.
GRINCE_API std::string describe_protocol(const EvalOptions& options);

GRINCE_API EvalOptions configure(const EvalOptions& options, const Settings& settings);
GRINCE_API Settings describe(const EvalOptions& options);
GRINCE_API std::vector<OptionInfo> list_eval_options();

}  // namespace grince
