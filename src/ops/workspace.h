#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace grince::ops {

/// Hands out the same memory step after step. Fresh pages for every activation would cost about as much as
/// the arithmetic on them. For one thread at a time.
class Workspace {
 public:
  using Buffer = std::shared_ptr<float>;

  /// Uninitialised; it is free again when its last copy is gone.
  Buffer take(std::size_t floats) {
    const auto is_free = [](const Block& block) { return block.memory.use_count() == 1; };
    const auto large_enough = std::ranges::lower_bound(blocks_, floats, {}, &Block::floats);
    if (const auto fit = std::find_if(large_enough, blocks_.end(), is_free); fit != blocks_.end())
      return fit->memory;

    // Replacing a block that is too small bounds their number by the most that were ever in use.
    if (const auto outgrown = std::ranges::find_if(blocks_, is_free); outgrown != blocks_.end())
      blocks_.erase(outgrown);
    floats += floats / 2;  // batches vary, and pages that stay untouched cost nothing
    const Buffer memory(static_cast<float*>(operator new(floats * sizeof(float), cache_line)),
                        [](float* start) { operator delete(start, cache_line); });
    return blocks_.insert(std::ranges::lower_bound(blocks_, floats, {}, &Block::floats), {memory, floats})
        ->memory;
  }

 private:
  static constexpr std::align_val_t cache_line{64};

  struct Block {
    Buffer memory;
    std::size_t floats;
  };
  std::vector<Block> blocks_;  // by size
};

}  // namespace grince::ops
