#include <cmath>

#include "eval/protocol.h"
#include "grince/grince.h"
#include "support/files.h"
#include "support/graphs.h"

namespace grince::test {

TEST_CASE("a benchmark is pretrain and cross_validate for each seed, with baselines on the same folds") {
  const Dataset data = planted_motifs({.graphs = 90});
  const BenchmarkResult result = benchmark(data, {.train = {.epochs = 2, .seed = 5}, .seeds = 2});
  const auto score = [&](Index epochs) {
    return cross_validate(pretrain(data, {.epochs = epochs, .seed = 6}).embed(data), data.labels(),
                          {.seed = 6});
  };
  const Baselines baselines = result.baselines.value_or(Baselines{});
  CHECK(result.accuracy.seeds.at(1).folds == score(2).folds);
  CHECK(baselines.untrained.seeds.at(1).folds == score(0).folds);
  CHECK(baselines.subtree.seeds.at(1).folds == cross_validate_subtree_kernel(data, 3, {.seed = 6}).folds);
  CHECK(baselines.majority.seeds.at(1).folds == cross_validate_majority(data, {.seed = 6}).folds);
  CHECK(std::abs(baselines.majority.mean() - 1.0 / 3) < 1e-12);
  const double gap = result.accuracy.seeds[0].mean() - result.accuracy.seeds[1].mean();
  CHECK(std::abs(result.accuracy.deviation() - std::abs(gap) / std::sqrt(2.0)) < 1e-12);
}

TEST_CASE("an inductive benchmark fits everything on a fold's training graphs alone") {
  const Dataset data = random_graphs(Random(0, "test"), 40, 2);
  const BenchmarkOptions options{
      .train = {.epochs = 2}, .eval = {.folds = 4}, .seeds = 1, .baselines = false, .inductive = true};
  const Score score = benchmark(data, options).accuracy.seeds.at(0);
  const Protocol protocol(data, options.eval);
  for (Index fold = 0; fold < 4; ++fold) {
    const Model model = pretrain(data.subset(protocol.splits()[fold].train), options.train);
    CHECK(score.folds.at(fold) ==
          cross_validate(model.embed(data), data.labels(), options.eval).folds.at(fold));
  }
}

TEST_CASE("a benchmark that is stopped reports the seeds before it, and no half-trained one") {
  int calls = 0;
  const Callback stop_in_third_seed = [&](const Progress& /*progress*/) {
    return ++calls == 8 ? Next::stop : Next::go_on;
  };
  const auto result =
      benchmark(planted_motifs({.graphs = 30}), {.train = {.epochs = 2, .callbacks = {stop_in_third_seed}}});
  CHECK(result.accuracy.seeds.size() == 2);
  CHECK(result.runs.size() == 2);
  CHECK(result.settings.at("seeds") == "2");
}

TEST_CASE("real-valued or missing labels are refused before training") {
  Dataset real("REAL");
  Dataset bare("BARE");
  for (Index nodes = 2; nodes < 20; ++nodes) {
    real.add(path(nodes), std::nullopt, std::vector{0.5F});
    bare.add(path(nodes));
  }
  const BenchmarkOptions options{.on_stage = [](const std::string& /*stage*/) { FAIL("training began"); }};
  CHECK_THROWS_WITH(benchmark(real, options),
                    ContainsSubstring("real-valued labels") && ContainsSubstring("finetune"));
  CHECK_THROWS_WITH(benchmark(bare, options), ContainsSubstring("no graph labels"));
}

TEST_CASE("on BZR the output shows that 78.8% is the majority class's share") {
  const Dataset data = read_tudataset(real_data("BZR"));
  CHECK_THAT(to_text(benchmark(data, {.train = preset("paper"), .seeds = 1})),
             ContainsSubstring("majority class            78.8"));
}

TEST_CASE("a result that is only the majority class's share is called so") {
  Dataset alike;
  for (Index graph = 0; graph < 40; ++graph) alike.add(path(4), graph < 30 ? 0 : 1);
  const BenchmarkOptions brief{.train = {.epochs = 1}, .seeds = 1};
  CHECK_THAT(to_text(benchmark(alike, brief)), ContainsSubstring("not clearly better"));
  CHECK_THAT(to_text(benchmark(planted_motifs({.graphs = 150}), brief)),
             !ContainsSubstring("not clearly better"));
}

TEST_CASE("on COIL-RAG the paper's recipe warns that it ignores the attributes, and the default uses them") {
  const Dataset all = read_tudataset(real_data("COIL-RAG"));
  std::vector<Index> ten_classes = all.usable();
  std::erase_if(ten_classes, [&](Index graph) { return all.labels()[graph] >= 10; });
  const Dataset data = all.subset(ten_classes);
  std::string warnings;
  const auto accuracy = [&](std::string_view recipe) {
    warnings.clear();
    const Notify collect = [&](const std::string& text) { warnings += text; };
    return benchmark(data, {.train = preset(recipe), .seeds = 1, .baselines = false, .on_warning = collect})
        .accuracy.mean();
  };
  CHECK(accuracy("paper") < 0.5);
  CHECK_THAT(warnings, ContainsSubstring("ignores 64 node attributes"));
  CHECK(accuracy("default") > 0.8);
  CHECK_THAT(warnings, !ContainsSubstring("node attributes"));
}

}  // namespace grince::test
