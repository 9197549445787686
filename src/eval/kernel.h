#pragma once

#include <cstddef>
#include <functional>

#include "base/span.h"
#include "grince/base/matrix.h"
#include "grince/eval/cross_validation.h"

namespace grince {

/// A symmetric function of two items, asked for in blocks: it fills `out`, row-major, with the value for
/// each of `rows` and each of `columns`. Whether values are stored or computed is its own affair.
using Pairwise = std::function<void(Indices rows, Indices columns, float* out)>;

/// The same function on items [0, count), from a stored matrix if that fits `budget` bytes. What it takes
/// is subtracted from `budget`.
Pairwise store_if_room(Pairwise values, Index count, std::size_t& budget);

/// The kernel for a fold, given the items that it trains on.
using KernelForFold = std::function<Pairwise(Indices train)>;

/// Kernels on the rows of `points`. The folds share one matrix of distances or products.
KernelForFold kernel_on_rows(Matrix points, SvmKernel kind, std::size_t& budget);

/// The Weisfeiler-Leman subtree kernel of these graphs, normalised to 1 on the diagonal.
Pairwise subtree_kernel(const Dataset& data, Indices graphs, Index rounds);

}  // namespace grince
