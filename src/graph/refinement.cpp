#include "graph/refinement.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "grince/base/random.h"

namespace grince {
namespace {

/// The classes found so far, and the exact test that confirms a match of hashes.
class Classes {
 public:
  Classes(Index colour_count, Index max_classes, Index max_entries) : tally_(colour_count) {
    found_.own.reserve(max_classes);
    found_.neighbours.column_count = colour_count;
    found_.neighbours.offsets.reserve(max_classes + 1);
    found_.neighbours.columns.reserve(max_entries);
    found_.neighbours.weights.reserve(max_entries);
    degree_.reserve(max_classes);
  }

  [[nodiscard]] Index size() const { return count_of(found_.own); }

  void add(Index own, Indices colours) {
    Csr& rows = found_.neighbours;
    const Index begin = rows.offsets.back();
    if (rows.columns.size() < begin + colours.size()) {  // in strides, so that only what is used gets cleared
      const std::size_t size = std::min(begin + colours.size() + 2048, rows.columns.capacity());
      rows.columns.resize(size);
      rows.weights.resize(size);
    }
    Index end = begin;
    for (const Index colour : colours) {
      rows.columns[end] = colour;
      end += tally_[colour]++ == 0 ? 1 : 0;
    }
    for (Index entry = begin; entry < end; ++entry) {
      rows.weights[entry] = static_cast<float>(std::exchange(tally_[rows.columns[entry]], 0));
    }
    rows.offsets.push_back(end);
    found_.own.push_back(own);
    degree_.push_back(count_of(colours));
  }

  bool matches(Index candidate, Index own, Indices colours) {
    if (found_.own[candidate] != own || degree_[candidate] != count_of(colours)) return false;
    const Csr& rows = found_.neighbours;
    if (colours.size() == 1) return rows.columns[rows.offsets[candidate]] == colours[0];
    for (const Index colour : colours) ++tally_[colour];
    bool same = true;
    for (Index entry = rows.offsets[candidate]; entry < rows.offsets[candidate + 1]; ++entry) {
      same &= static_cast<float>(std::exchange(tally_[rows.columns[entry]], 0)) == rows.weights[entry];
    }
    if (!same) {
      for (const Index colour : colours) tally_[colour] = 0;
    }
    return same;
  }

  Refinement finish(std::vector<Index> class_of_node) && {
    found_.nodes = {std::move(class_of_node), size()};
    found_.neighbours.columns.resize(found_.neighbours.offsets.back());
    found_.neighbours.weights.resize(found_.neighbours.offsets.back());
    return std::move(found_);
  }

 private:
  Refinement found_;
  std::vector<Index> degree_;
  std::vector<Index> tally_;  // all zero between calls
};

}  // namespace

std::optional<Refinement> refine(const Csr& adjacency, Indices own, const Colouring& column,
                                 Index max_classes) {
  // A sum hashes a multiset, and running sums give every row's in one flat loop.
  const Index entries = count_of(adjacency.columns);
  std::vector<std::uint32_t> colour_hash(column.count);
  for (Index colour = 0; colour < column.count; ++colour) colour_hash[colour] = scramble(colour + 1);
  std::vector<Index> colours(entries);
  std::vector<std::uint32_t> hash_before(entries + 1);
  for (Index entry = 0; entry < entries; ++entry) {
    colours[entry] = column.colour[adjacency.columns[entry]];
    hash_before[entry + 1] = hash_before[entry] + colour_hash[colours[entry]];
  }

  // Open addressing, at most half full. A stored hash settles nearly every mismatch without a look at the
  // class.
  struct Slot {
    std::uint32_t hash;
    Index class_plus_one;  // 0 while the slot is vacant
  };
  std::vector<Slot> table(std::bit_ceil(2 * static_cast<std::size_t>(max_classes) + 2));
  const std::size_t last_slot = table.size() - 1;
  std::vector<std::uint32_t> hashes(adjacency.row_count());
  for (Index node = 0; node < adjacency.row_count(); ++node) {
    const std::uint32_t around =
        hash_before[adjacency.offsets[node + 1]] - hash_before[adjacency.offsets[node]];
    hashes[node] = scramble(std::uint64_t(own[node]) << 32 | around);
  }

  Classes classes(column.count, max_classes, entries);
  std::vector<Index> class_of_node(adjacency.row_count());
  for (Index node = 0; node < adjacency.row_count(); ++node) {
    constexpr Index look_ahead = 8;
    __builtin_prefetch(&table[hashes[std::min(node + look_ahead, adjacency.row_count() - 1)] & last_slot]);
    const Index begin = adjacency.offsets[node];
    const Indices around = Indices(colours).subspan(begin, adjacency.offsets[node + 1] - begin);
    for (std::size_t place = hashes[node] & last_slot;; place = (place + 1) & last_slot) {
      Slot& slot = table[place];
      if (slot.class_plus_one == 0) {
        if (classes.size() == max_classes) return std::nullopt;
        classes.add(own[node], around);
        slot = {hashes[node], classes.size()};
      } else if (slot.hash != hashes[node] || !classes.matches(slot.class_plus_one - 1, own[node], around)) {
        continue;
      }
      class_of_node[node] = slot.class_plus_one - 1;
      break;
    }
  }
  return std::move(classes).finish(std::move(class_of_node));
}

}  // namespace grince
