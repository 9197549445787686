#include "eval/cpu/svm_kernels.h"

#include <algorithm>
#include <limits>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eval/cpu/svm_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace grince::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, smo_padding> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
using Floats = hn::Vec<decltype(floats)>;
constexpr auto lanes = static_cast<Index>(hn::MaxLanes(floats));
constexpr float infinity = std::numeric_limits<float>::infinity();

template <bool distance>
void pairwise(const Matrix& left, const Matrix& right, float* out) {
  constexpr Index block = 8;  // rows of `left`, each with an accumulator of its own
  const auto rows = static_cast<Index>(left.rows());
  const auto columns = static_cast<Index>(right.rows());
  const auto width = static_cast<Index>(left.cols());
  Matrix panel = Matrix::Zero(width, lanes);
  for (Index column = 0; column < columns; column += lanes) {
    const Index valid = std::min(lanes, columns - column);
    panel.leftCols(valid) = right.middleRows(column, valid).transpose();
    for (Index row = 0; row < rows; row += block) {
      const float* points[block];
      Floats sums[block];
      for (Index i = 0; i < block; ++i) {
        points[i] = row_at(left.data(), std::min(row + i, rows - 1), width);
        sums[i] = hn::Zero(floats);
      }
      for (Index k = 0; k < width; ++k) {
        const Floats others = hn::LoadU(floats, row_at(panel.data(), k, lanes));
        for (Index i = 0; i < block; ++i) {
          const Floats own = hn::Set(floats, points[i][k]);
          const Floats difference = hn::Sub(own, others);
          sums[i] = distance ? hn::MulAdd(difference, difference, sums[i]) : hn::MulAdd(own, others, sums[i]);
        }
      }
      for (Index i = 0; i < block; ++i) {
        if (row + i < rows) hn::StoreN(sums[i], floats, row_at(out, row + i, columns) + column, valid);
      }
    }
  }
}

void squared_distances(const Matrix& left, const Matrix& right, float* out) {
  pairwise<true>(left, right, out);
}
void dot_products(const Matrix& left, const Matrix& right, float* out) { pairwise<false>(left, right, out); }

void decay(std::span<float> values, float rate) {
  // Stopping at exp(-40), which is 0 beside the diagonal's 1, keeps slow denormal numbers out of the solver.
  const auto decayed = [&](Floats value) HWY_ATTR {
    return hn::Exp(floats, hn::Max(hn::Mul(value, hn::Set(floats, -rate)), hn::Set(floats, -40.0F)));
  };
  float* next = values.data();
  std::size_t left = values.size();
  for (; left >= lanes; left -= lanes, next += lanes)
    hn::StoreU(decayed(hn::LoadU(floats, next)), floats, next);
  hn::StoreN(decayed(hn::LoadN(floats, next, left)), floats, next, left);
}

void gather(const float* HWY_RESTRICT values, Indices places, float* HWY_RESTRICT out) {
  for (std::size_t i = 0; i < places.size(); ++i) out[i] = values[places[i]];
}

template <std::size_t count>
void subtract_some(std::span<double> target, const double* HWY_RESTRICT weights,
                   const float* const* HWY_RESTRICT rows) {
  for (std::size_t i = 0; i < target.size(); ++i) {
    double value = target[i];
    for (std::size_t row = 0; row < count; ++row) value -= weights[row] * rows[row][i];
    target[i] = value;
  }
}

void subtract_rows(std::span<double> target, std::span<const double> weights, const float* const* rows) {
  constexpr std::size_t streams = 4;  // read side by side, they hide each other's latency
  std::size_t row = 0;
  for (; row + streams <= weights.size(); row += streams)
    subtract_some<streams>(target, &weights[row], rows + row);
  for (; row < weights.size(); ++row) subtract_some<1>(target, &weights[row], rows + row);
}

/// The largest of the values shown to it, and its place; the first among equals.
struct Best {
  Floats values;
  hn::Vec<decltype(integers)> places;

  // Written out, because GCC 12 compiles an implicit constructor without the target's instructions.
  HWY_INLINE Best() : values(hn::Set(floats, -infinity)), places(hn::Zero(integers)) {}

  HWY_INLINE void show(Floats candidates, Index first_place) {
    places = hn::IfThenElse(hn::RebindMask(integers, hn::Gt(candidates, values)),
                            hn::Set(integers, first_place), places);
    values = hn::Max(values, candidates);
  }

  [[nodiscard]] HWY_INLINE float value() const { return hn::ReduceMax(floats, values); }

  [[nodiscard]] HWY_INLINE Index place() const {
    const auto is_best = hn::RebindMask(integers, hn::Eq(values, hn::MaxOfLanes(floats, values)));
    const auto exact = hn::Add(places, hn::Iota(integers, 0));
    return hn::ReduceMin(
        integers, hn::IfThenElse(is_best, exact, hn::Set(integers, std::numeric_limits<Index>::max())));
  }
};

std::int64_t optimise_pairs(const SmoProblem& problem, float tolerance, std::int64_t max_steps) {
  constexpr float least_curvature = 1e-12F;
  const Index stride = problem.padded_size;
  float* HWY_RESTRICT residuals = problem.residuals;
  double* coefficients = problem.coefficients;

  // Added to a residual, these take an item out of the race where its bound stops it.
  std::vector<float> rise_barrier(stride, -infinity);
  std::vector<float> fall_barrier(stride, infinity);
  const auto set_barriers = [&](Index item) {
    rise_barrier[item] = coefficients[item] < problem.upper[item] ? 0 : -infinity;
    fall_barrier[item] = coefficients[item] > problem.lower[item] ? 0 : infinity;
  };
  for (Index item = 0; item < problem.size; ++item) set_barriers(item);

  const float* rising_row = problem.diagonal;  // any finite values do, while `change` is 0
  const float* falling_row = problem.diagonal;
  double change = 0;
  for (std::int64_t step = 0;; ++step) {
    // Apply the last step, and find the item that most wants to rise.
    Best highest;
    Floats lowest = hn::Set(floats, infinity);
    const Floats last_change = hn::Set(floats, static_cast<float>(change));
    for (Index i = 0; i < stride; i += lanes) {
      const Floats slope = hn::Sub(hn::LoadU(floats, rising_row + i), hn::LoadU(floats, falling_row + i));
      const Floats residual = hn::NegMulAdd(last_change, slope, hn::LoadU(floats, residuals + i));
      hn::StoreU(residual, floats, residuals + i);
      highest.show(hn::Add(residual, hn::LoadU(floats, &rise_barrier[i])), i);
      lowest = hn::Min(lowest, hn::Add(residual, hn::LoadU(floats, &fall_barrier[i])));
    }
    const float top = highest.value();
    if (step == max_steps || !(top - hn::ReduceMin(floats, lowest) > tolerance)) return step;
    const Index rising = highest.place();
    rising_row = problem.kernel_row(rising);

    // Its partner is the item with which the objective falls furthest.
    Best gain;
    const Floats own_diagonal = hn::Set(floats, problem.diagonal[rising]);
    for (Index i = 0; i < stride; i += lanes) {
      const Floats reachable = hn::Add(hn::LoadU(floats, residuals + i), hn::LoadU(floats, &fall_barrier[i]));
      const Floats gap = hn::Max(hn::Sub(hn::Set(floats, top), reachable), hn::Zero(floats));
      const Floats curvature = hn::MulAdd(hn::Set(floats, -2.0F), hn::LoadU(floats, rising_row + i),
                                          hn::Add(own_diagonal, hn::LoadU(floats, problem.diagonal + i)));
      gain.show(hn::Div(hn::Mul(gap, gap), hn::Max(curvature, hn::Set(floats, least_curvature))), i);
    }
    const Index falling = gain.place();
    falling_row = problem.kernel_row(falling);

    const float curvature = problem.diagonal[rising] + problem.diagonal[falling] - 2 * rising_row[falling];
    const double room_up = problem.upper[rising] - coefficients[rising];
    const double room_down = coefficients[falling] - problem.lower[falling];
    change = std::min(
        {double{(top - residuals[falling]) / std::max(curvature, least_curvature)}, room_up, room_down});
    coefficients[rising] = change == room_up ? problem.upper[rising] : coefficients[rising] + change;
    coefficients[falling] = change == room_down ? problem.lower[falling] : coefficients[falling] - change;
    set_barriers(rising);
    set_barriers(falling);
  }
}

}  // namespace
}  // namespace grince::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grince::cpu {

HWY_EXPORT(squared_distances);
HWY_EXPORT(dot_products);
HWY_EXPORT(decay);
HWY_EXPORT(gather);
HWY_EXPORT(subtract_rows);
HWY_EXPORT(optimise_pairs);

void squared_distances(const Matrix& left, const Matrix& right, float* out) {
  HWY_DYNAMIC_DISPATCH(squared_distances)(left, right, out);
}
void dot_products(const Matrix& left, const Matrix& right, float* out) {
  HWY_DYNAMIC_DISPATCH(dot_products)(left, right, out);
}
void decay(std::span<float> values, float rate) { HWY_DYNAMIC_DISPATCH(decay)(values, rate); }
void gather(const float* values, Indices places, float* out) {
  HWY_DYNAMIC_DISPATCH(gather)(values, places, out);
}
void subtract_rows(std::span<double> target, std::span<const double> weights, const float* const* rows) {
  HWY_DYNAMIC_DISPATCH(subtract_rows)(target, weights, rows);
}
std::int64_t optimise_pairs(const SmoProblem& problem, float tolerance, std::int64_t max_steps) {
  return HWY_DYNAMIC_DISPATCH(optimise_pairs)(problem, tolerance, max_steps);
}

}  // namespace grince::cpu
#endif
