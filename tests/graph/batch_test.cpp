#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <map>

#include "support/graphs.h"

namespace grince::test {
namespace {

/// Refinement as the textbook has it.
std::vector<Index> refine_by_sorting(const Csr& adjacency, const std::vector<Index>& colour) {
  std::map<std::pair<Index, std::multiset<Index>>, Index> classes;
  std::vector<Index> result;
  for (Index node = 0; node < adjacency.row_count(); ++node) {
    const std::vector<Index> around = pick(colour, adjacency.row(node));
    result.push_back(
        classes.try_emplace({colour[node], {around.begin(), around.end()}}, count_of(classes)).first->second);
  }
  return result;
}

}  // namespace

TEST_CASE("colour refinement is exact, also where hashes collide") {
  // Among 300,000 different rows about ten pairs share a 32-bit hash.
  constexpr Index nodes = 400'000;
  Random random(1, "test");
  Csr adjacency{.column_count = nodes};
  Colouring colouring{.colour = {}, .count = 60};
  for (Index node = 0; node < nodes; ++node) {
    for (Index degree = random.below(7); degree > 0; --degree)
      adjacency.columns.push_back(random.below(nodes));
    adjacency.offsets.push_back(count_of(adjacency.columns));
    colouring.colour.push_back(random.below(colouring.count));
  }
  const Refinement found = refine(adjacency, colouring.colour, colouring, nodes).value_or(Refinement{});
  CHECK((found.nodes.colour == refine_by_sorting(adjacency, colouring.colour)));
  CHECK_FALSE(refine(adjacency, colouring.colour, colouring, found.nodes.count - 1));
}

TEST_CASE("a path of five merges into its ends, their neighbours and its middle") {
  Dataset data;
  data.add(Graph(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}}));
  const Batch batch = batch_of(data, Vocabulary::fit(data, {}), {.layers = 2, .merge_up_to = 1});
  CHECK(batch.levels[0].counts == std::vector<float>{2, 3});
  CHECK(batch.levels[1].counts == std::vector<float>{2, 2, 1});
  CHECK(batch.levels[0].pool.forward.weights == std::vector<float>{2, 3});
}

TEST_CASE("nodes with real-valued attributes are never merged") {
  const Dataset data = random_graphs(Random(0, "test"), 6, 2);
  const Batch batch = batch_of(data, Vocabulary::fit(data, {}), {.layers = 3, .merge_up_to = 1});
  CHECK(count_of(batch.levels.at(0).counts) == batch.node_count);
}

TEST_CASE("known, unknown and masked labels each have their slot") {
  Dataset data;
  data.add(Graph(3, {}, {.labels = {{-5, 7, 2'000'000'000}}}));
  const Vocabulary vocabulary = Vocabulary::fit(data, {});
  std::vector<Index> slots;
  std::vector<float> attributes;
  vocabulary.encode(Graph(6, {}, {.labels = {{7, 2'000'000'000, -5, 8, -6, masked_label}}}), slots,
                    attributes);
  CHECK(slots == std::vector{1, 2, 0, 3, 3, 4});
  CHECK(vocabulary.slot_count() == 5);
}

TEST_CASE("degrees have a bin each up to 7, then two for each doubling") {
  const auto hub_slot = [](Index degree) {
    std::vector<Edge> edges(degree);
    for (Index leaf = 0; leaf < degree; ++leaf) edges[leaf] = {0, leaf + 1};
    const Vocabulary vocabulary({.labels = {}, .degree = true, .attribute_mean = {}, .attribute_scale = {}});
    std::vector<Index> slots;
    std::vector<float> attributes;
    vocabulary.encode(Graph(degree + 1, edges), slots, attributes);
    REQUIRE(slots[1] < vocabulary.slot_count());
    return slots[1] - 3;
  };
  for (const auto& [degree, bin] :
       std::map<Index, Index>{{0, 0}, {7, 7}, {8, 8}, {11, 8}, {12, 9}, {16, 10}, {3072, 25}, {9000, 25}}) {
    CHECK(hub_slot(degree) == bin);
  }
}

TEST_CASE("attributes are standardised, and a constant one becomes 0") {
  Dataset data;
  data.add(Graph(2, {}, {.attributes = {{1, 0.1F, 5, 0.1F}, 2}}));
  std::vector<Index> slots;
  std::vector<float> attributes;
  Vocabulary::fit(data, {}).encode(data[0], slots, attributes);
  CHECK(attributes == std::vector<float>{-1, 0, 1, 0});
}

}  // namespace grince::test
