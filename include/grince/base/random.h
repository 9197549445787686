#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "grince/base/api.h"

namespace grince {

/// Spreads the bits of `x` over all 64, one to one: the finaliser of SplitMix64 (Steele et al., 2014).
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// A counter-based random stream. Its numbers depend on its key alone, never on threads or on what
/// other streams drew: `Random(seed, "view").fork(epoch).fork(graph)`.
class Random {
 public:
  constexpr Random(std::uint64_t seed, std::string_view purpose) : state_(scramble(seed + stride)) {
    for (const char letter : purpose) *this = fork(letter);
  }

  /// An independent stream for each value of `index`.
  [[nodiscard]] constexpr Random fork(std::int64_t index) const {
    Random child = *this;
    child.state_ = scramble(state_ ^ scramble(static_cast<std::uint64_t>(index) + stride));
    return child;
  }

  constexpr std::uint64_t bits() { return scramble(state_ += stride); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log1p(-uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// In [0, bound).
  Index below(Index bound) { return static_cast<Index>(uniform() * bound); }

  /// Rounds up with the probability of the fraction, so that the mean is `value`.
  Index round(double value) {
    const double whole = std::floor(value);
    return static_cast<Index>(whole) + (uniform() < value - whole ? 1 : 0);
  }

  /// Moves a uniform sample of `count` items to the front, in random order.
  template <class T>
  void sample_to_front(std::span<T> items, Index count) {
    const auto size = static_cast<Index>(items.size());
    for (Index i = 0; i < count; ++i) std::swap(items[i], items[i + below(size - i)]);
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    sample_to_front(std::span(items), static_cast<Index>(items.size()));
  }

  /// `count` different numbers in [0, bound), in random order.
  std::vector<Index> sample(Index bound, Index count) {
    std::vector<Index> numbers(bound);
    std::iota(numbers.begin(), numbers.end(), 0);
    sample_to_front(std::span(numbers), count);
    numbers.resize(count);
    return numbers;
  }

 private:
  static constexpr std::uint64_t stride = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

}  // namespace grince
