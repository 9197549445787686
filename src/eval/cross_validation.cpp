#include "grince/eval/cross_validation.h"

#include <numeric>

#include "base/fail.h"
#include "eval/protocol.h"

namespace grince {

double Score::mean() const { return std::accumulate(folds.begin(), folds.end(), 0.0) / count_of(folds); }

Score cross_validate(const Matrix& embeddings, std::span<const Label> labels, const EvalOptions& options) {
  if (embeddings.rows() != std::ssize(labels))
    fail("there are {} rows of embeddings, but {} labels", embeddings.rows(), labels.size());
  std::vector<Index> rows;
  for (Index row = 0; row < embeddings.rows(); ++row) {
    if (!embeddings.row(row).array().isNaN().all()) rows.push_back(row);
  }
  const Protocol protocol(labels, std::move(rows), options);
  return protocol.score(embeddings, first_indices(count_of(protocol.splits())));
}

Score cross_validate_subtree_kernel(const Dataset& data, Index rounds, const EvalOptions& options) {
  require(rounds >= 1, "the subtree kernel needs at least 1 round, got {}", rounds);
  const Protocol protocol(data, options);
  return protocol.score(subtree_kernel(data, protocol.rows(), rounds));
}

Score cross_validate_majority(const Dataset& data, const EvalOptions& options) {
  return Protocol(data, options).score_majority();
}

}  // namespace grince
