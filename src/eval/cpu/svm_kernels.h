#pragma once

// The SVM's inner loops, compiled for each SIMD instruction set and chosen at run time.

#include <functional>
#include <span>

#include "base/span.h"
#include "grince/base/matrix.h"

namespace grince::cpu {

/// out(i, j) for row i of `left` and row j of `right`, row-major.
void squared_distances(const Matrix& left, const Matrix& right, float* out);
void dot_products(const Matrix& left, const Matrix& right, float* out);

/// value = exp(-rate value)
void decay(std::span<float> values, float rate);

/// out[i] = values[places[i]]
void gather(const float* values, Indices places, float* out);

/// target -= the sum of weights[i] x rows[i]
void subtract_rows(std::span<double> target, std::span<const double> weights, const float* const* rows);

/// Arrays given to `optimise_pairs` are padded to a multiple of this many items.
inline constexpr Index smo_padding = 16;

/// The SVM's dual on a working set, in signed coefficients: minimise b' K b / 2 - y' b with the sum of b
/// fixed and each b between its bounds.
struct SmoProblem {
  Index size;
  Index padded_size;
  std::function<const float*(Index)> kernel_row;  ///< its padding is finite
  const float* diagonal;
  const double* lower;
  const double* upper;
  double* coefficients;
  float* residuals;  ///< y - K b, kept up to date
};

/// Sequential minimal optimisation with second-order choice of pairs (Fan et al., JMLR 2005), until no pair
/// violates optimality by more than `tolerance`, or for `max_steps`. Returns the steps that it took.
std::int64_t optimise_pairs(const SmoProblem& problem, float tolerance, std::int64_t max_steps);

}  // namespace grince::cpu
