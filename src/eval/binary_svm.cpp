#include "eval/binary_svm.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/parallel.h"
#include "eval/cpu/svm_kernels.h"

namespace grince {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Index rows_at_once = 64;
double knob(const char* n, double d) {
  const char* v = getenv(n);
  return v ? atof(v) : d;
}
const double gap_share_per_round = knob("GAP", 0.1);
const double max_working_set = knob("WS", 1024);
const double steps_per_item = knob("STEPS", 10);
const double small_problem = knob("SMALL", 128);

void grow(std::vector<float>& buffer, std::size_t rows, std::size_t columns) {
  if (buffer.size() >= rows * columns) return;
  buffer = {};  // first, so that the old and the new are never both held
  buffer.resize(rows * columns);
}

}  // namespace

void BinarySvm::start(const Pairwise& kernel, std::vector<Index> items, Index positives) {
  kernel_ = &kernel;
  items_ = std::move(items);
  positives_ = positives;
  c_ = 0;
  const Index count = count_of(items_);
  coefficients_.assign(count, 0);
  residuals_.resize(count);
  for (Index item = 0; item < count; ++item) residuals_[item] = sign(item);

  stored_ = sizeof(float) * count * count <= budget_ / 4 * 3;
  grow(matrix_, stored_ ? count : rows_at_once, count);
  for (Index row = 0; stored_ && row < count; row += rows_at_once) {
    kernel(Indices(items_).subspan(row, std::min(rows_at_once, count - row)), items_,
           row_at(matrix_.data(), row, count));
  }
}

bool BinarySvm::solve(double c) {
  rescale(c);
  std::int64_t steps_left = std::max<std::int64_t>(10'000'000, 100 * std::ssize(items_));
  while (steps_left > 0) {
    const Extremes now = extremes();
    const double gap = now.rising - now.falling;
    if (gap < tolerance) return true;
    const bool small = count_of(items_) <= small_problem;
    const double target = std::max(small ? 0 : gap * gap_share_per_round, 0.9 * tolerance);
    const std::int64_t steps = optimise(small ? first_indices(count_of(items_)) : working_set(now), target);
    if (steps == 0) return false;
    steps_left -= steps;
  }
  return false;
}

/// Scales the solution with C, so that items at their bound stay there. If none is, it is optimal as it
/// stands.
void BinarySvm::rescale(double c) {
  const auto at_bound = [&](double coefficient) { return std::abs(coefficient) == c_; };
  if (c_ > 0 && std::ranges::any_of(coefficients_, at_bound)) {
    const double factor = c / c_;
    for (Index item = 0; item < count_of(items_); ++item) {
      double& coefficient = coefficients_[item];
      coefficient = at_bound(coefficient) ? sign(item) * c : std::clamp(coefficient * factor, -c, c);
      residuals_[item] = sign(item) - factor * (sign(item) - residuals_[item]);
    }
  }
  c_ = c;
}

BinarySvm::Extremes BinarySvm::extremes() const {
  Extremes found{-infinity, infinity};
  for (Index item = 0; item < count_of(items_); ++item) {
    found.rising = std::max(found.rising, coefficients_[item] < upper(item) ? residuals_[item] : -infinity);
    found.falling = std::min(found.falling, coefficients_[item] > lower(item) ? residuals_[item] : infinity);
  }
  return found;
}

/// The items that are part of some violating pair; of too many, the worst in each direction.
std::vector<Index> BinarySvm::working_set(const Extremes& extremes) const {
  std::vector<Index> rising;
  std::vector<Index> falling;
  const double middle = (extremes.rising + extremes.falling) / 2;
  for (Index item = 0; item < count_of(items_); ++item) {
    const bool rises = coefficients_[item] < upper(item) && residuals_[item] > extremes.falling;
    const bool falls = coefficients_[item] > lower(item) && residuals_[item] < extremes.rising;
    if (rises && (!falls || residuals_[item] > middle)) {
      rising.push_back(item);
    } else if (falls) {
      falling.push_back(item);
    }
  }
  const double fits = std::sqrt(static_cast<double>(budget_) / 4 / sizeof(float));
  const auto limit = static_cast<Index>(std::clamp<double>(fits, cpu::smo_padding, max_working_set));
  const auto keep_worst = [&](std::vector<Index>& items, Index others, double direction) {
    const Index kept = std::min(count_of(items), std::max(limit / 2, limit - others));
    std::ranges::nth_element(items, items.begin() + kept, {},
                             [&](Index item) { return std::pair(-direction * residuals_[item], item); });
    items.resize(kept);
  };
  keep_worst(rising, count_of(falling), 1);
  keep_worst(falling, count_of(rising), -1);
  append(rising, falling);
  std::ranges::sort(rising);
  return rising;
}

void BinarySvm::copy_kernel(Indices chosen, Index stride) {
  grow(compact_, chosen.size(), stride);
  std::vector<Index> columns(chosen.begin(), chosen.end());
  columns.resize(stride, chosen.back());
  if (!stored_) return (*kernel_)(pick(items_, chosen), pick(items_, columns), compact_.data());
  for (Index row = 0; row < count_of(chosen); ++row) {
    cpu::gather(row_at(matrix_.data(), chosen[row], count_of(items_)), columns,
                row_at(compact_.data(), row, stride));
  }
}

std::int64_t BinarySvm::optimise(Indices chosen, double target_gap) {
  const Index size = count_of(chosen);
  const Index stride = divide_up(size, cpu::smo_padding) * cpu::smo_padding;
  copy_kernel(chosen, stride);
  std::vector<float> diagonal(stride);
  std::vector<float> residuals(stride);
  std::vector<double> lowers(size);
  std::vector<double> uppers(size);
  std::vector<double> coefficients = pick(coefficients_, chosen);
  for (Index i = 0; i < size; ++i) {
    diagonal[i] = row_at(compact_.data(), i, stride)[i];
    residuals[i] =
        static_cast<float>(residuals_[chosen[i]] - residuals_[chosen[0]]);  // only differences count
    lowers[i] = lower(chosen[i]);
    uppers[i] = upper(chosen[i]);
  }
  const std::int64_t steps =
      cpu::optimise_pairs({size, compact_.data(), stride, diagonal.data(), lowers.data(), uppers.data(),
                           coefficients.data(), residuals.data()},
                          static_cast<float>(target_gap), std::int64_t(steps_per_item * size));
  std::vector<Index> moved;
  std::vector<double> changes;
  for (Index i = 0; i < size; ++i) {
    const double change = coefficients[i] - std::exchange(coefficients_[chosen[i]], coefficients[i]);
    if (change == 0) continue;
    moved.push_back(chosen[i]);
    changes.push_back(change);
  }
  update_residuals(moved, changes);
  return steps;
}

void BinarySvm::update_residuals(Indices moved, const std::vector<double>& changes) {
  for (Index i = 0; i < count_of(moved); ++i) {
    if (!stored_ && i % rows_at_once == 0) {
      (*kernel_)(pick(items_, moved.subspan(i, std::min(rows_at_once, count_of(moved) - i))), items_,
                 matrix_.data());
    }
    const float* row = row_at(matrix_.data(), stored_ ? moved[i] : i % rows_at_once, count_of(items_));
    cpu::subtract_scaled(residuals_, changes[i], row);
  }
}

double BinarySvm::bias() const {
  double sum = 0;
  Index free = 0;
  for (Index item = 0; item < count_of(items_); ++item) {
    if (coefficients_[item] == lower(item) || coefficients_[item] == upper(item)) continue;
    sum += residuals_[item];
    ++free;
  }
  if (free > 0) return sum / free;
  const Extremes found = extremes();
  return (found.rising + found.falling) / 2;
}

}  // namespace grince
