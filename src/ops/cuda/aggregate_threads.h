#pragma once

// What each GPU thread of `aggregate` does, and which threads there are. It is plain C++, so the tests run
// this very code over the whole grid on the CPU.
//
// A thread sums one vector of columns over one row, or over one piece of a long row. Neighbouring threads
// take neighbouring vectors, so loads coalesce at any width and no lane idles. No thread reads what another
// of the same launch writes, and there are no atomics, so results repeat exactly.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "ops/csr_view.h"

#ifdef __CUDA_ARCH__
#define GRINCE_UNROLL _Pragma("unroll")
#else
#define GRINCE_UNROLL
#endif

namespace grince::cuda {

using ops::Aggregation;
using ops::Message;

inline constexpr std::uint32_t block_size = 256;

/// Values that move in one load or store.
template <class T, int size>
struct alignas(sizeof(T) * size) Pack {
  T at[size];
};

/// One thread's columns, in any matrix of one width.
template <class T, int size>
struct Lane {
  std::uint32_t task;
  std::uint32_t vector;
  std::uint32_t vectors_per_row;

  GRINCE_HOST_DEVICE Lane(std::uint32_t thread, std::int32_t width)
      : task(thread / (width / size)), vector(thread % (width / size)), vectors_per_row(width / size) {}

  [[nodiscard]] GRINCE_HOST_DEVICE Pack<T, size> load(const T* matrix, std::size_t row) const {
    return reinterpret_cast<const Pack<T, size>*>(matrix)[row * vectors_per_row + vector];
  }

  GRINCE_HOST_DEVICE void store(const Pack<T, size>& values, T* matrix, std::size_t row) const {
    reinterpret_cast<Pack<T, size>*>(matrix)[row * vectors_per_row + vector] = values;
  }
};

/// The sum of `term(i)` over [begin, end), in order. Terms are fetched several at a time, because a thread's
/// time goes into waiting for memory.
template <class T, int size, class Term>
GRINCE_HOST_DEVICE Pack<T, size> sum_in_order(std::int32_t begin, std::int32_t end, const Term& term) {
  constexpr int in_flight = 4;
  Pack<T, size> sum{};
  for (std::int32_t left = end - begin; left > 0; left -= in_flight) {
    // Past the end the last term is fetched again and dropped: a branch here would make the loads take turns.
    Pack<T, size> terms[in_flight];
    GRINCE_UNROLL
    for (int i = 0; i < in_flight; ++i) terms[i] = term(end - (i < left ? left - i : 1));
    GRINCE_UNROLL
    for (int i = 0; i < in_flight; ++i) {
      GRINCE_UNROLL
      for (int j = 0; j < size; ++j) sum.at[j] += i < left ? terms[i].at[j] : 0;
    }
  }
  return sum;
}

/// The first pass: pieces of long rows go to `partial`, and short rows to the output.
template <class T, int size, Message kind>
struct SumEntries {
  Aggregation<T> job;
  T* partial;

  [[nodiscard]] std::int64_t threads() const {
    return (std::int64_t{job.matrix.split.pieces} + job.matrix.rows) * (job.width / size);
  }

  GRINCE_HOST_DEVICE void operator()(std::uint32_t thread) const {
    const Lane<T, size> lane(thread, job.width);
    const ops::CsrView& matrix = job.matrix;
    const auto pieces = static_cast<std::uint32_t>(matrix.split.pieces);
    if (lane.task >= pieces + matrix.rows) return;

    // Pieces come first in the grid, since they take longest.
    const bool is_piece = lane.task < pieces;
    const std::int32_t* piece = is_piece ? matrix.split.piece_bounds + 3 * std::size_t{lane.task} : nullptr;
    const std::size_t row = is_piece ? piece[0] : lane.task - pieces;
    const std::int32_t* bounds = is_piece ? piece + 1 : matrix.offsets + row;
    const std::int32_t begin = bounds[0];
    const std::int32_t end = bounds[1];
    if (!is_piece && end - begin > ops::RowSplit::longest_whole_row) return;

    const Pack<T, size> own = kind == Message::edge_gradient ? lane.load(job.own, row) : Pack<T, size>{};
    const auto term = [&](std::int32_t entry) {
      const T weight = matrix.weights[entry];
      const Pack<T, size> tagged =
          kind != Message::plain ? lane.load(job.tagged, matrix.tags[entry]) : Pack<T, size>{};
      Pack<T, size> values = lane.load(job.dense, matrix.columns[entry]);
      GRINCE_UNROLL
      for (int j = 0; j < size; ++j)
        values.at[j] = weight * ops::message_value<kind>(values.at[j], tagged.at[j], own.at[j]);
      return values;
    };
    lane.store(sum_in_order<T, size>(begin, end, term), is_piece ? partial : job.out,
               is_piece ? lane.task : row);
  }
};

/// The second pass: each long row from its pieces.
template <class T, int size>
struct SumPieces {
  ops::RowSplit split;
  std::int32_t width;
  const T* partial;
  T* out;

  [[nodiscard]] std::int64_t threads() const { return std::int64_t{split.long_rows} * (width / size); }

  GRINCE_HOST_DEVICE void operator()(std::uint32_t thread) const {
    const Lane<T, size> lane(thread, width);
    if (lane.task >= static_cast<std::uint32_t>(split.long_rows)) return;
    const std::int32_t first = split.first_pieces[lane.task];
    const auto term = [&](std::int32_t piece) { return lane.load(partial, piece); };
    lane.store(sum_in_order<T, size>(first, split.first_pieces[lane.task + 1], term), out,
               split.piece_bounds[3 * std::size_t(first)]);
  }
};

/// Threads are numbered in 32 bits, because a GPU divides those several times faster.
inline constexpr std::int64_t max_threads = (std::int64_t{1} << 32) - block_size;

/// Calls `launch(blocks, work)` for each pass, with the widest vectors that the width and the addresses
/// allow. `partial` has a row for each piece.
template <class T, class Launch, int size = 16 / sizeof(T)>
void for_each_launch(const Aggregation<T>& job, T* partial, const Launch& launch) {
  if constexpr (size > 1) {
    bool fits = job.width % size == 0;
    for (const T* matrix :
         std::initializer_list<const T*>{job.out, job.dense, job.tagged, job.own, partial}) {
      fits = fits && reinterpret_cast<std::uintptr_t>(matrix) % sizeof(Pack<T, size>) == 0;
    }
    if (!fits) return for_each_launch<T, Launch, size / 2>(job, partial, launch);
  }
  const auto launch_if_any = [&](const auto& work) {
    if (work.threads() > 0)
      launch(static_cast<std::uint32_t>((work.threads() + block_size - 1) / block_size), work);
  };
  ops::with_message_kind(job.message,
                         [&]<Message kind>() { launch_if_any(SumEntries<T, size, kind>{job, partial}); });
  launch_if_any(SumPieces<T, size>{job.matrix.split, job.width, partial, job.out});
}

}  // namespace grince::cuda
