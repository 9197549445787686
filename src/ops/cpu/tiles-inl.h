// Sparse and dense products on a tile of rows, for the kernels of one Highway target.

#if defined(GRINCE_OPS_CPU_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRINCE_OPS_CPU_TILES_INL_H
#undef GRINCE_OPS_CPU_TILES_INL_H
#else
#define GRINCE_OPS_CPU_TILES_INL_H
#endif

#include <hwy/highway.h>

#include "ops/cpu/gin_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace grince::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
inline constexpr hn::CappedTag<T, 16> tag;
template <class T>
inline constexpr auto lanes_of = static_cast<Index>(hn::MaxLanes(tag<T>));
template <class T>
using Vector = hn::Vec<hn::CappedTag<T, 16>>;

using Floats = Vector<float>;
inline constexpr Index lanes = lanes_of<float>;

template <class T>
HWY_INLINE Vector<T> load(const T* from) {
  return hn::LoadU(tag<T>, from);
}
template <class T>
HWY_INLINE void store(Vector<T> value, T* to) {
  hn::StoreU(value, tag<T>, to);
}
template <class T>
HWY_INLINE Vector<T> broadcast(T value) {
  return hn::Set(tag<T>, value);
}

/// Calls `visit(i)` for i in [0, count), unrolled, so that arrays indexed by i live in registers.
template <Index count>
HWY_INLINE void unrolled(const auto& visit) {
  HWY_UNROLL(16)
  for (Index i = 0; i < count; ++i) visit(i);
}

/// Some vectors side by side: as much of a row as stays in registers.
template <class T, Index count>
struct Strip {
  static constexpr Index vectors = count;
  Vector<T> at[count];

  HWY_INLINE Strip() {
    unrolled<count>([&](Index i) HWY_ATTR { at[i] = hn::Zero(tag<T>); });
  }

  /// Calls `visit(vector, its first column)`.
  HWY_INLINE void each(Index column, const auto& visit) {
    unrolled<count>([&](Index i) HWY_ATTR { visit(at[i], column + i * lanes_of<T>); });
  }

  /// Adds one row of a product from `column` on, and returns the sum of its weights.
  HWY_INLINE T add_row(const Product<T>& product, Index row, Index column) {
    T mass = 0;
    const ops::CsrView& matrix = product.matrix;
    for (Index entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const T weight = product.factor * matrix.weights[entry];
      const T* source = row_at(product.dense + column, matrix.columns[entry], product.stride);
      each(0, [&](Vector<T>& sum, Index i)
                  HWY_ATTR { sum = hn::MulAdd(broadcast(weight), load(source + i), sum); });
      mass += weight;
    }
    return mass;
  }
};

/// Covers the whole vectors of a row with calls of `visit(zero strip, its first column)`.
template <class T>
HWY_INLINE void for_strips(Index width, const auto& visit) {
  Index column = 0;
  for (; column + 4 * lanes_of<T> <= width; column += 4 * lanes_of<T>) visit(Strip<T, 4>(), column);
  for (; column + 2 * lanes_of<T> <= width; column += 2 * lanes_of<T>) visit(Strip<T, 2>(), column);
  for (; column + lanes_of<T> <= width; column += lanes_of<T>) visit(Strip<T, 1>(), column);
}

/// The left factor of a dense product. Swapping its strides transposes it.
struct LeftFactor {
  const float* values;
  Index rows;
  Index depth;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t depth_stride;

  static LeftFactor plain(const float* tile, Index rows, Index width) {
    return {tile, rows, width, width, 1};
  }
  static LeftFactor transposed(const float* tile, Index rows, Index width) {
    return {tile, width, rows, 1, width};
  }
};

template <Index rows, Index vectors>
HWY_INLINE void multiply_block(const LeftFactor& left, const float* right, std::ptrdiff_t width, Index row,
                               Index column, const auto& finish) {
  Strip<float, vectors> sums[rows];
  const float* factors = left.values + row * left.row_stride;
  right += column;
  for (Index k = 0; k < left.depth; ++k, factors += left.depth_stride, right += width) {
    Floats loaded[vectors];
    unrolled<vectors>([&](Index j) HWY_ATTR { loaded[j] = load(row_at(right, j, lanes)); });
    unrolled<rows>([&](Index i) HWY_ATTR {
      const Floats factor = broadcast(factors[i * left.row_stride]);
      unrolled<vectors>([&](Index j)
                            HWY_ATTR { sums[i].at[j] = hn::MulAdd(factor, loaded[j], sums[i].at[j]); });
    });
  }
  unrolled<rows>([&](Index i) HWY_ATTR {
    sums[i].each(column, [&](Floats sum, Index j) HWY_ATTR { finish(sum, (row + i) * width + j, j); });
  });
}

template <Index vectors>
HWY_INLINE void multiply_panel(const LeftFactor& left, const float* right, Index width, Index column,
                               const auto& finish) {
  // Six rows of two vectors fill 16 registers. Eight rows go as 4 + 4, which is faster than 6 + 1 + 1.
  Index row = 0;
  for (; left.rows - row >= 6 && left.rows - row != 8; row += 6)
    multiply_block<6, vectors>(left, right, width, row, column, finish);
  for (; left.rows - row >= 4; row += 4) multiply_block<4, vectors>(left, right, width, row, column, finish);
  for (; row < left.rows; ++row) multiply_block<1, vectors>(left, right, width, row, column, finish);
}

/// Multiplies by `right` (depth x width), and hands each vector of the product to
/// `finish(vector, its place in a matrix of that width, its first column)`.
HWY_NOINLINE void multiply(const LeftFactor left, const float* right, Index width, const auto finish) {
  Index column = 0;
  for (; column + 2 * lanes <= width; column += 2 * lanes)
    multiply_panel<2>(left, right, width, column, finish);
  if (column < width) multiply_panel<1>(left, right, width, column, finish);
}

}  // namespace grince::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
