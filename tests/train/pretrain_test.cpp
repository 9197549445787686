#include <atomic>

#include "grince/grince.h"
#include "support/tensors.h"
// After the header above, which settles whose CHECK it is.
#include <catch2/generators/catch_generators.hpp>

#include "support/files.h"
#include "support/graphs.h"

namespace grince::test {
namespace {

const Dataset& graphs() {
  static const Dataset data = planted_motifs({.graphs = 49});  // the last batch of 16 has one graph
  return data;
}

std::string bytes_of(const Model& model) {
  const Scratch folder;
  model.save(folder / "model");
  return read_file(folder / "model");
}

Callback stop_at(std::int64_t step) {
  return [step](const Progress& progress) { return progress.step == step ? Next::stop : Next::go_on; };
}

}  // namespace

TEST_CASE("training lowers the loss") {
  const Objective objective = GENERATE(Objective(Rince{}), Objective(InfoNce{.symmetric = true}));
  std::vector<EpochRecord> epochs;
  pretrain(planted_motifs({.graphs = 256}),
           {.objective = objective, .epochs = 12, .batch_size = 64, .callbacks = {record_epochs(epochs)}});
  REQUIRE(epochs.size() == 12);
  CHECK(epochs.back().loss < epochs.front().loss - 0.7);
}

TEST_CASE("the same seed gives the same bytes, and another seed other embeddings") {
  const auto train = [](std::uint64_t seed) {
    return pretrain(graphs(), {.epochs = 2, .batch_size = 16, .seed = seed});
  };
  CHECK(bytes_of(train(1)) == bytes_of(train(1)));
  CHECK(train(1).embed(graphs()) != train(2).embed(graphs()));
}

TEST_CASE("graph labels never reach the encoder") {
  Dataset relabelled(graphs().name());
  for (Index graph = 0; graph < graphs().size(); ++graph) relabelled.add(graphs()[graph], graph / 20);
  CHECK(bytes_of(pretrain(relabelled, {.epochs = 2})) == bytes_of(pretrain(graphs(), {.epochs = 2})));
}

TEST_CASE("a lone node, no edges and an isolated last node train and embed") {
  Dataset data;
  data.add(Graph(1, {}));
  data.add(Graph(4, {}));
  data.add(Graph(3, {{0, 1}}));
  for (const char* recipe : {"default", "paper"}) {
    CHECK(pretrain(data, configure(preset(recipe), {{"batch-size", "2"}, {"rate", "0.9"}}))
              .embed(data)
              .allFinite());
  }
}

TEST_CASE("one view is augmented, or both") {
  const bool both = GENERATE(false, true);
  std::atomic<int> calls = 0;
  const Augmentation counting{"count", [&](const GraphView& graph, double /*rate*/, Random& /*random*/) {
                                ++calls;
                                return Graph(graph);
                              }};
  pretrain(graphs(), {.augment = counting, .augment_both = both, .epochs = 1});
  CHECK(calls == (both ? 98 : 49));
}

TEST_CASE("an augmentation that returns no nodes or other columns is an error") {
  const auto train_with = [](const Graph& view) {
    pretrain(graphs(), {.augment = {"bad", [&](const GraphView& /*graph*/, double /*rate*/,
                                               Random& /*random*/) { return view; }}});
  };
  CHECK_THROWS_WITH(train_with(Graph()), ContainsSubstring("at least one node"));
  CHECK_THROWS_WITH(train_with(Graph(2, {})), ContainsSubstring("node label"));
}

TEST_CASE("a run that is stopped and resumed ends with the same bytes and losses") {
  const Scratch folder;
  std::vector<EpochRecord> unbroken;
  std::vector<EpochRecord> resumed;
  TrainOptions options{.epochs = 3, .batch_size = 16, .callbacks = {record_epochs(unbroken)}};
  const std::string expected = bytes_of(pretrain(graphs(), options));

  options.checkpoint = folder / "checkpoint";
  options.callbacks = {stop_at(GENERATE(1, 4, 7, 12))};
  pretrain(graphs(), options);
  options.resume = true;
  options.callbacks = {record_epochs(resumed)};
  CHECK(bytes_of(pretrain(graphs(), options)) == expected);
  for (std::size_t epoch = 0; epoch < 3; ++epoch) CHECK(resumed.at(epoch).loss == unbroken.at(epoch).loss);
}

TEST_CASE("a checkpoint goes on for further epochs, but not with other options or data") {
  const Scratch folder;
  TrainOptions options{.epochs = 2, .checkpoint = folder / "checkpoint", .resume = true};
  pretrain(graphs(), options);
  CHECK_THROWS_WITH(pretrain(graphs(), configure(options, {{"lr", "0.1"}})),
                    ContainsSubstring("lr was 0.01 and is now 0.1"));
  CHECK_THROWS_WITH(pretrain(graphs(), configure(options, {{"epochs", "1"}})),
                    ContainsSubstring("already past"));
  CHECK_THROWS_WITH(pretrain(planted_motifs({.graphs = 49, .seed = 1}), options),
                    ContainsSubstring("the data's hash was"));
  options.epochs = 3;
  CHECK(bytes_of(pretrain(graphs(), options)) == bytes_of(pretrain(graphs(), {.epochs = 3})));
}

TEST_CASE("a new run keeps the checkpoint of an unfinished one, and replaces that of a finished one") {
  const Scratch folder;
  pretrain(graphs(), {.epochs = 3, .checkpoint = folder / "c", .callbacks = {stop_at(2)}});
  const std::string unfinished = read_file(folder / "c");
  for (int again = 0; again < 2; ++again) pretrain(graphs(), {.epochs = 1, .checkpoint = folder / "c"});
  CHECK(folder.list() == std::vector<std::string>{"c", "c.1"});
  CHECK((read_file(folder / "c.1") == unfinished));
}

TEST_CASE("attributes that overflow are an error, never a blank or a zero embedding") {
  const auto with_value = [](float value) {
    Dataset data;
    for (const float first : {0.0F, value}) data.add(Graph(2, {{0, 1}}, {.attributes = {{first, first}}}));
    return data;
  };
  const TrainOptions raw{.encoder = {.standardise = false, .features = {.standardise_attributes = false}},
                         .epochs = 0};
  CHECK_THROWS_WITH(pretrain(with_value(3e38F), raw), ContainsSubstring("not finite"));
  CHECK_THROWS_WITH(pretrain(with_value(1), {.epochs = 0}).embed(with_value(3e38F)),
                    ContainsSubstring("graph 2"));
}

TEST_CASE("a loss that turns non-finite stops the run, names the step, and keeps the last good model") {
  const Scratch folder;
  int step = 0;
  const CustomObjective failing{"failing", [&](const at::Tensor& anchors, const at::Tensor& views) {
                                  return Rince{}(anchors, views) * (++step == 7 ? NAN : 1.0);
                                }};
  CHECK_THROWS_WITH(
      pretrain(graphs(), {.objective = failing, .batch_size = 16, .checkpoint = folder / "checkpoint"}),
      ContainsSubstring("step 3 of epoch 2") && ContainsSubstring("Lower lr") &&
          ContainsSubstring(folder / "checkpoint"));
  const Model good = pretrain(
      graphs(), {.encoder = {.standardise = false}, .epochs = 1, .batch_size = 16, .calibrate = false});
  CHECK(Model::load(folder / "checkpoint").embed(graphs()) == good.embed(graphs()));
}

TEST_CASE("calibration gives batch norm the statistics of the data") {
  const EncoderOptions sums{.readout = Readout::sum, .log_size = false, .standardise = false};
  const auto mean_over_nodes = [&](bool calibrate) {
    const Matrix embeddings =
        pretrain(graphs(), {.encoder = sums, .epochs = 0, .calibrate = calibrate}).embed(graphs());
    return embeddings.colwise().sum().cwiseAbs().maxCoeff() / static_cast<float>(graphs().summary().nodes);
  };
  CHECK(mean_over_nodes(true) < 0.01);
  CHECK(mean_over_nodes(false) > 0.5);
}

}  // namespace grince::test
