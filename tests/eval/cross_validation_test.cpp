#include <algorithm>
#include <cmath>

#include "eval/blobs.h"
#include "eval/protocol.h"
#include "grince/datasets/splits.h"
#include "support/files.h"
#include "support/graphs.h"

namespace grince::test {

TEST_CASE("folds of sorted classes are shuffled, stratified and of equal size") {
  std::vector<Label> labels(100, 1);
  std::fill_n(labels.begin(), 30, 0);
  const std::vector<Index> folds = stratified_folds(labels, 10, Random(0, "test"));
  for (Index fold = 0; fold < 10; ++fold) {
    CHECK(std::ranges::count(folds, fold) == 10);
    CHECK(std::count(folds.begin(), folds.begin() + 30, fold) == 3);
  }
  CHECK(folds != stratified_folds(labels, 10, Random(1, "test")));
}

TEST_CASE("separable classes score 1, and noise scores chance") {
  const Blobs apart(200, 3, 20);
  CHECK(cross_validate(apart.points, apart.labels).mean() == 1);
  const Blobs noise(400, 2, 0);
  CHECK(std::abs(cross_validate(noise.points, noise.labels).mean() - 0.5) < 0.08);
}

TEST_CASE("a test fold's labels have no say in its C") {
  Blobs data(200, 2);
  const EvalOptions options{.fold_of = stratified_folds(data.labels, 4, Random(0, "test"))};
  const Score before = cross_validate(data.points, data.labels, options);
  for (Index item = 0; item < 200; ++item) {
    if (options.fold_of[item] == 0) data.labels[item] = 10 - data.labels[item];
  }
  const Score after = cross_validate(data.points, data.labels, options);
  CHECK(after.chosen_c[0] == before.chosen_c[0]);
  CHECK(std::abs(after.folds[0] + before.folds[0] - 1) < 1e-12);
}

TEST_CASE("neither the memory budget nor the scale of the embeddings changes the score") {
  const Blobs data(300, 2);
  const double score = cross_validate(data.points, data.labels, {.folds = 3}).mean();
  CHECK(std::abs(cross_validate(data.points, data.labels, {.folds = 3, .memory_mb = 0.1}).mean() - score) <
        0.005);
  CHECK(std::abs(cross_validate(data.points * 1e25F, data.labels, {.folds = 3}).mean() - score) < 0.005);
}

TEST_CASE("constant embeddings score the majority's share") {
  std::vector<Label> labels(100, 1);
  std::fill_n(labels.begin(), 20, 0);
  CHECK(std::abs(cross_validate(Matrix::Ones(100, 3), labels).mean() - 0.8) < 1e-12);
}

TEST_CASE("blank rows are left out, and partly blank ones refused") {
  Blobs data(60, 2);
  const Score expected = cross_validate(data.points.bottomRows(59), std::span(data.labels).subspan(1));
  data.points(0, 0) = NAN;
  CHECK_THROWS_WITH(cross_validate(data.points, data.labels), ContainsSubstring("row 0"));
  data.points.row(0).fill(NAN);
  CHECK(cross_validate(data.points, data.labels).folds == expected.folds);
}

TEST_CASE("a class with fewer members than folds runs with a warning, and one class alone is an error") {
  Blobs data(60, 2, 20);
  data.labels[0] = 77;
  std::string warning;
  CHECK(cross_validate(data.points, data.labels,
                       {.on_warning = [&](const std::string& text) { warning = text; }})
            .mean() > 0.95);
  CHECK_THAT(warning, ContainsSubstring("1 of 3 classes have fewer graphs"));
  CHECK_THROWS_WITH(cross_validate(data.points, std::vector<Label>(60, 4)), ContainsSubstring("one class"));
  CHECK_THROWS_WITH(cross_validate(data.points, first_indices(60)), ContainsSubstring("ids or real values"));
  CHECK_THROWS_WITH(cross_validate(data.points, std::vector<Label>(59)),
                    ContainsSubstring("60 rows of embeddings, but 59 labels"));
}

TEST_CASE("the subtree kernel equals a calculation by hand") {
  // Round 0 has one colour. Round 1 has ends and inner nodes: (3; 2, 1) for the path, (3; 0, 3) for the
  // triangle.
  Dataset data;
  data.add(Graph(3, {{0, 1}, {1, 2}}));
  data.add(Graph(3, {{0, 1}, {1, 2}, {2, 0}}));
  const std::vector both{0, 1};
  Matrix values(2, 2);
  subtree_kernel(data, both, 1)(both, both, values.data());
  const float between = 12 / std::sqrt(14.0F * 18);
  CHECK(values.isApprox(Matrix{{1, between}, {between, 1}}, 1e-6F));
}

}  // namespace grince::test
