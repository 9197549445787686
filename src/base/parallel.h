#pragma once

#include <omp.h>

#include <algorithm>
#include <exception>
#include <vector>

#include "grince/base/api.h"

namespace grince {

/// The threads that the caller may use: OpenMP's pool, which LibTorch shares, or one inside a parallel loop.
inline int thread_count() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

/// Runs `task(0)` to `task(count - 1)` on the pool. Of several exceptions the first task's is thrown, so
/// that errors repeat as results do.
template <class Task>
void parallel_for(Index count, const Task& task) {
  if (count <= 1 || thread_count() == 1) {
    for (Index i = 0; i < count; ++i) task(i);
    return;
  }
  std::exception_ptr error;
  Index failed = count;
#pragma omp parallel for schedule(dynamic)
  for (Index i = 0; i < count; ++i) {
    try {
      task(i);
    } catch (...) {
#pragma omp critical(grince_parallel_error)
      if (i < failed) {
        failed = i;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

/// A copy of some working memory for each thread of the caller's parallel loops.
template <class T>
class PerThread {
 public:
  explicit PerThread(const T& initial) : copies_(thread_count(), initial) {}
  T& mine() { return copies_[omp_get_level() > level_ ? omp_get_thread_num() : 0]; }

 private:
  int level_ = omp_get_level();
  std::vector<T> copies_;
};

constexpr Index divide_up(Index total, Index size) { return total / size + (total % size != 0 ? 1 : 0); }

/// Runs `task(begin, end)` over [0, total) in pieces of `size`.
template <class Task>
void parallel_chunks(Index total, Index size, const Task& task) {
  parallel_for(divide_up(total, size), [&](Index chunk) {
    const Index begin = chunk * size;
    task(begin, begin + std::min(size, total - begin));
  });
}

}  // namespace grince
