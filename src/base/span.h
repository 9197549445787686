#pragma once

#include <cstddef>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

#include "grince/base/api.h"

namespace grince {

using Indices = std::span<const Index>;

Index count_of(const auto& items) { return static_cast<Index>(std::size(items)); }

/// 0, 1, ..., count - 1.
inline std::vector<Index> first_indices(Index count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// `items[i]` for each i of `indices`.
template <class Items>
auto pick(const Items& items, Indices indices) {
  std::vector<typename Items::value_type> picked(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) picked[i] = items[indices[i]];
  return picked;
}

template <class T>
void append(std::vector<T>& to, const auto& items) {
  to.insert(to.end(), std::begin(items), std::end(items));
}

/// Where row `row` of a row-major matrix starts. The product may pass 32 bits.
template <class T>
constexpr T* row_at(T* matrix, std::ptrdiff_t row, std::ptrdiff_t width) {
  return matrix + row * width;
}

/// Items 0, 1, ... sorted by key, in their own order within a key.
struct Groups {
  std::vector<Index> offsets;
  std::vector<Index> items;

  Groups(Indices keys, Index key_count) : offsets(key_count + 2), items(keys.size()) {
    for (const Index key : keys) ++offsets[key + 2];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    for (Index item = 0; item < count_of(keys); ++item) items[offsets[keys[item] + 1]++] = item;
    offsets.pop_back();
  }

  [[nodiscard]] Index size() const { return count_of(offsets) - 1; }
  Indices operator[](Index key) const {
    return Indices(items).subspan(offsets[key], offsets[key + 1] - offsets[key]);
  }
};

}  // namespace grince
