#include "eval/binary_svm.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/parallel.h"
#include "eval/cpu/svm_kernels.h"

namespace grince {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Index rows_at_once = 64;
constexpr double gap_share_per_round = 0.1;
constexpr double last_round_gap = 0.2;
constexpr std::int64_t steps_per_item = 100;  // in one round
constexpr double whole_share = 0.7;
constexpr Index small_problem = 128;

/// The last item repeated up to the solver's padding.
std::vector<Index> padded(Indices items) {
  std::vector<Index> result(items.begin(), items.end());
  result.resize(std::size_t(divide_up(count_of(items), cpu::smo_padding)) * cpu::smo_padding, items.back());
  return result;
}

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

  newcomers_.clear();

  const std::vector<Index> columns = padded(items_);
  padded_count_ = count_of(columns);
  stored_ = sizeof(float) * count * padded_count_ <= budget_ / 3 * 2;
  grow(matrix_, stored_ ? count : rows_at_once, padded_count_);
  for (Index row = 0; stored_ && row < count; row += rows_at_once) {
    kernel(Indices(items_).subspan(row, std::min(rows_at_once, count - row)), columns, stored_row(row));
  }
}

bool BinarySvm::solve(double c) {
  rescale(c);
  std::int64_t steps_left = std::max<std::int64_t>(10'000'000, 100 * std::ssize(items_));
  while (steps_left > 0) {
    const Extremes now = extremes();
    const double gap = now.rising - now.falling;
    if (gap < tolerance) return true;
    // While the gap is wide the working set soon goes stale; once it is narrow, the set is nearly final.
    const bool to_the_end = gap < last_round_gap || count_of(items_) <= small_problem;
    const std::int64_t steps =
        optimise(working_set(now), to_the_end ? 0.9 * tolerance : gap * gap_share_per_round);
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

/// The items that are part of some violating pair, as far as they fit the budget.
std::vector<Index> BinarySvm::working_set(const Extremes& extremes) {
  if (stored_ && count_of(items_) <= small_problem) return first_indices(count_of(items_));
  const auto rises = [&](Index item) {
    return coefficients_[item] < upper(item) && residuals_[item] > extremes.falling;
  };
  const auto falls = [&](Index item) {
    return coefficients_[item] > lower(item) && residuals_[item] < extremes.rising;
  };
  std::vector<Index> chosen;
  for (Index item = 0; item < count_of(items_); ++item) {
    if (rises(item) || falls(item)) chosen.push_back(item);
  }
  // Copying most of the matrix would cost more than the shorter rows save.
  if (stored_ && count_of(chosen) > whole_share * count_of(items_)) return first_indices(count_of(items_));

  const std::size_t room = stored_ ? budget_ / 3 : budget_;
  const Index limit = std::max(static_cast<Index>(std::sqrt(room / sizeof(float))), 4 * cpu::smo_padding);
  if (count_of(chosen) <= limit) return chosen;

  // The worst in each direction join the last round's newcomers. Without that overlap rounds undo each other.
  std::vector<Index> worst;
  const auto add_worst = [&](const auto& violates, double direction) {
    std::vector<Index> items;
    std::ranges::copy_if(chosen, std::back_inserter(items), violates);
    const Index kept = std::min(count_of(items), limit / 4);
    std::ranges::nth_element(items, items.begin() + kept, {},
                             [&](Index item) { return std::pair(-direction * residuals_[item], item); });
    append(worst, Indices(items).first(kept));
  };
  add_worst(rises, 1);
  add_worst(falls, -1);
  chosen = std::exchange(newcomers_, worst);
  append(chosen, worst);
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

/// The rows of the kernel matrix among `chosen`, which must outlive the result.
std::function<const float*(Index)> BinarySvm::rows_among(Indices chosen) {
  if (stored_ && chosen.size() == items_.size()) return [this](Index row) { return stored_row(row); };
  std::vector<Index> columns = padded(chosen);
  grow(compact_, chosen.size(), columns.size());
  if (!stored_) (*kernel_)(pick(items_, chosen), pick(items_, columns), compact_.data());
  // Most items never move, so a row is copied when it is first needed.
  return [this, chosen, columns = std::move(columns),
          missing = std::vector<char>(chosen.size(), stored_ ? 1 : 0)](Index row) mutable {
    float* values = row_at(compact_.data(), row, count_of(columns));
    if (std::exchange(missing[row], 0) != 0) cpu::gather(stored_row(chosen[row]), columns, values);
    return values;
  };
}

std::int64_t BinarySvm::optimise(Indices chosen, double target_gap) {
  const Index size = count_of(chosen);
  const Index padded_size = divide_up(size, cpu::smo_padding) * cpu::smo_padding;
  auto rows = rows_among(chosen);
  std::vector<float> diagonal(padded_size);
  std::vector<float> residuals(padded_size);
  std::vector<double> lowers(size);
  std::vector<double> uppers(size);
  std::vector<double> coefficients = pick(coefficients_, chosen);
  for (Index i = 0; i < size; ++i) {
    diagonal[i] = stored_ ? stored_row(chosen[i])[chosen[i]] : rows(i)[i];
    residuals[i] =
        static_cast<float>(residuals_[chosen[i]] - residuals_[chosen[0]]);  // only differences count
    lowers[i] = lower(chosen[i]);
    uppers[i] = upper(chosen[i]);
  }
  const std::int64_t steps =
      cpu::optimise_pairs({size, padded_size, std::move(rows), diagonal.data(), lowers.data(), uppers.data(),
                           coefficients.data(), residuals.data()},
                          static_cast<float>(target_gap), steps_per_item * size);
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

void BinarySvm::update_residuals(Indices moved, std::span<const double> changes) {
  std::array<const float*, rows_at_once> rows{};
  for (Index first = 0; first < count_of(moved); first += rows_at_once) {
    const Indices some = moved.subspan(first, std::min(rows_at_once, count_of(moved) - first));
    if (!stored_) (*kernel_)(pick(items_, some), padded(items_), matrix_.data());
    for (Index i = 0; i < count_of(some); ++i) rows[i] = stored_row(stored_ ? some[i] : i);
    cpu::subtract_rows(residuals_, changes.subspan(first, some.size()), rows.data());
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
