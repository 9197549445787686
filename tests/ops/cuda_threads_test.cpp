#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "ops/cuda_grid.h"
#include "ops/row_split.h"
#include "ops/sparse_cases.h"

namespace grince::test {
namespace {

using ops::Message;

/// Arrays of exactly the size that they need, so that a step past an end is seen.
template <class T>
struct Case {
  Csr matrix;
  Index width;
  Index shift;  ///< of `dense` from an aligned address
  Random random{0, "values"};
  std::vector<T> dense = values(shift + matrix.column_count * width);
  std::vector<T> tagged = values(40 * width);
  std::vector<T> own = values(matrix.row_count() * width);

  std::vector<T> values(Index count) {
    std::vector<T> drawn(count);
    for (T& value : drawn) value = static_cast<T>(random.normal());
    return drawn;
  }

  [[nodiscard]] std::vector<T> on_grid(Message message, bool backwards) const {
    const ops::RowSplitPlan plan(matrix);
    const std::vector<Index> bounds = plan.piece_bounds;
    const std::vector<Index> firsts = plan.first_pieces;
    const bool plain = message == Message::plain;
    const ops::CsrView view{matrix.row_count(),
                            matrix.column_count,
                            count_of(matrix.columns),
                            matrix.offsets.data(),
                            matrix.columns.data(),
                            matrix.weights.data(),
                            plain ? nullptr : matrix.tags.data(),
                            {firsts.back(), count_of(firsts) - 1, bounds.data(), firsts.data()}};
    std::vector<T> out(own.size(), NAN);
    run_grid<T>({view, width, out.data(), dense.data() + shift, message, plain ? nullptr : tagged.data(),
                 message == Message::edge_gradient ? own.data() : nullptr},
                backwards);
    return out;
  }

  [[nodiscard]] double expected(Message message, Index row, Index i) const {
    double sum = 0;
    for (Index entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      double value = dense[shift + matrix.columns[entry] * width + i];
      const double edge = tagged[matrix.tags[entry] * width + i];
      if (message == Message::with_edge) value = std::max(value + edge, 0.0);
      if (message == Message::edge_gradient && own[row * width + i] + edge <= 0) value = 0;
      sum += matrix.weights[entry] * value;
    }
    return sum;
  }

  void check() const {
    for (const Message message : {Message::plain, Message::with_edge, Message::edge_gradient}) {
      CAPTURE(message, width, shift, matrix.row_count());
      const std::vector<T> out = on_grid(message, false);
      Index wrong = 0;
      for (Index place = 0; place < count_of(out); ++place) {
        const double error = std::abs(out[place] - expected(message, place / width, place % width));
        wrong +=
            error < (sizeof(T) == 4 ? 3e-4 : 1e-11) ? 0 : 1;  // NaN, where nothing was written, is wrong too
      }
      CHECK(wrong == 0);
      CHECK((on_grid(message, true) == out));  // the order of the threads does not change a bit
    }
  }
};

}  // namespace

TEMPLATE_TEST_CASE("CUDA threads sum empty rows and hubs at any width, forward and on both transposes", "",
                   float, double) {
  const SparseMap map = random_sparse(awkward_rows);
  const Index width = GENERATE(1, 2, 3, 31, 32, 33, 34, 300, 1028);
  for (const Csr& matrix : {map.forward, map.backward, map.by_tag}) Case<TestType>{matrix, width, 0}.check();
}

TEMPLATE_TEST_CASE("CUDA threads take narrower vectors where an address is not aligned", "", float, double) {
  Case<TestType>{random_sparse(awkward_rows).forward, 32, GENERATE(1, 2, 3)}.check();
}

TEST_CASE("CUDA threads cover grids that are empty, fill part of a block, or just pass one") {
  const Index rows = GENERATE(0, 1, 31, 32, 33, 255, 256, 257);
  const Index length = GENERATE(0, 1, 70);  // 1 is the first layer's look-up, and 70 a readout
  for (const Index width : {1, 32})
    Case<float>{random_sparse(std::vector<Index>(rows, length)).forward, width, 0}.check();
}

TEST_CASE("no CUDA thread sums more than about the square root of a long row") {
  const ops::RowSplitPlan plan(random_sparse({5, 250'000, 64}).forward);
  CHECK(plan.first_pieces == std::vector{0, 500});
  for (std::size_t i = 0; i < plan.piece_bounds.size(); i += 3)
    REQUIRE(plan.piece_bounds[i + 2] - plan.piece_bounds[i + 1] == 500);
}

}  // namespace grince::test
