#pragma once

#include <span>
#include <string>

#include "grince/experiments/benchmark.h"

namespace grince {

/// A result with its protocol, baselines and published figures, for a terminal.
GRINCE_API std::string to_text(const BenchmarkResult& result);

/// One JSON object with every fold's score, the whole configuration and the version.
GRINCE_API std::string to_json(std::span<const BenchmarkResult> results);

/// "78.6 ± 0.4", in per cent.
GRINCE_API std::string to_text(const Accuracy& accuracy);

/// Columns id (from 1), label (if `data` has labels), e0, e1, ...; a skipped graph's values are empty.
GRINCE_API std::string to_csv(const Matrix& embeddings, const Dataset& data);

}  // namespace grince
