#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/autograd.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "grince/grince.h"
#include "nn/modules.h"
#include "support/tensors.h"
// After the header above, which settles whose CHECK it is.
#include "support/files.h"
#include "support/graphs.h"

namespace grince::test {
namespace {

const Dataset& graphs() {
  static const Dataset data = random_graphs(Random(0, "test"), 30, 2);
  return data;
}

Model small_model(EncoderOptions encoder = {}) {
  return pretrain(graphs(), {.encoder = encoder, .epochs = 2, .batch_size = 8});
}

bool near(const Matrix& one, const Matrix& other) {
  return (one - other).cwiseAbs().maxCoeff() < 1e-4F * (1 + other.cwiseAbs().maxCoeff());
}

}  // namespace

TEST_CASE("the encoder gives a result stored from PyTorch Geometric") {
  const auto stored = nlohmann::json::parse(read_file(source_path("tests/data/pyg_reference.json")));
  const auto tensor = [](const nlohmann::json& values) {
    return at::tensor(values.get<std::vector<double>>(), at::kDouble);
  };
  Dataset data;
  data.add(Graph(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}}, {.labels = {{0, 0, 1, 0, 0}}}));
  data.add(Graph(5, {{0, 1}, {1, 2}, {2, 0}, {2, 3}}, {.labels = {{1, 1, 0, 0, 1}}}));
  const Vocabulary vocabulary = Vocabulary::fit(data, {});
  const GinEncoder encoder({.layers = 2, .hidden = 3, .learn_epsilon = true, .readout = Readout::sum},
                           vocabulary, Random(0, "test"));
  NamedTensors state = named_state(encoder, "");
  state["layer0.weight1"] = state.at("slot_weight");  // whose first rows are the two labels'
  for (const auto& [name, values] : stored.at("parameters").items()) {
    state.at(name).detach().view(-1).slice(0, 0, std::ssize(values)).copy_(tensor(values));
  }

  ops::Workspace workspace;
  const auto batch =
      ops::place({batch_of(data, vocabulary, {.layers = 2, .merge_up_to = 1})}, at::kCPU).front();
  const at::Tensor output = encoder.forward(batch, {}, workspace);
  CHECK(relative_error(output.flatten(), tensor(stored.at("output"))) < 1e-5);
  output.square().sum().backward();
  for (const auto& [name, values] : stored.at("gradients").items()) {
    CAPTURE(name);
    CHECK(relative_error(state.at(name).grad().view(-1).slice(0, 0, std::ssize(values)), tensor(values), 1) <
          2e-4);
  }
  for (const auto& [name, values] : stored.at("statistics").items())
    CHECK(relative_error(state.at(name), tensor(values)) < 1e-5);
}

TEST_CASE("a saved model gives the same embeddings and the same file") {
  const Scratch folder;
  const Model model = small_model({.hidden = 5, .learn_epsilon = true, .features = {.degree = true}});
  model.save(folder / "a");
  const Model loaded = Model::load(folder / "a");
  loaded.save(folder / "b");
  CHECK(loaded.embed(graphs()) == model.embed(graphs()));
  CHECK(loaded.settings().at("hidden") == "5");
  CHECK(read_file(folder / "a") == read_file(folder / "b"));
}

TEST_CASE("an embedding depends neither on the other graphs nor on the order of nodes") {
  const Dataset data = random_graphs(Random(0, "test"), 30);
  const Model model = pretrain(data, {.epochs = 2});
  const Matrix all = model.embed(data);
  for (const Index graph : {0, 1, 2, 17}) {
    const GraphView original = data[graph];
    std::vector<Index> reversed = first_indices(original.node_count());
    std::ranges::reverse(reversed);
    std::vector<Edge> edges;
    for (const Edge arc : arcs_of(original)) edges.push_back({reversed[arc.source], reversed[arc.target]});
    Dataset alone(data.name());
    alone.add(Graph(original.node_count(), edges, select_rows(original.nodes, reversed)));
    CHECK(near(model.embed(alone), all.row(graph)));
  }
}

TEST_CASE("mean readout, log size and standardising do what they say") {
  const auto embed = [](EncoderOptions encoder) {
    return pretrain(graphs(), {.encoder = encoder, .epochs = 0}).embed(graphs());
  };
  const Matrix sums = embed({.readout = Readout::sum, .log_size = false, .standardise = false});
  const Matrix means = embed({.standardise = false});
  const auto nodes = static_cast<float>(graphs()[4].node_count());
  CHECK(near(means.row(4).head(96) * nodes, sums.row(4)));
  CHECK(means(4, 96) == std::log(nodes));
  const Matrix standard = embed({});
  CHECK(standard.colwise().mean().cwiseAbs().maxCoeff() < 1e-4);
  CHECK(std::abs(standard.col(96).squaredNorm() / 30 - 1) < 1e-4);
}

TEST_CASE("a graph without nodes keeps its row, as NaN") {
  Dataset data(graphs().name());
  data.add(Graph());
  data.add(graphs()[3]);
  const Matrix embeddings = small_model().embed(data);
  CHECK(embeddings.row(0).array().isNaN().all());
  CHECK(embeddings.row(1).allFinite());
  CHECK_THAT(to_csv(embeddings.leftCols(2), data), ContainsSubstring("id,e0,e1\n1,,\n2,"));
}

TEST_CASE("a model refuses other columns and another set's labels, and reports unseen labels") {
  const Model model = small_model();
  Dataset other("other");
  other.add(Graph(4, {}, {.labels = {{0, 0, 1, 99}}, .attributes = {std::vector<float>(8), 2}}));
  CHECK_THROWS_WITH(model.embed(other), ContainsSubstring("--same-labels"));
  std::string warning;
  CHECK(
      model
          .embed(other, {.same_labels = true, .on_warning = [&](const std::string& text) { warning = text; }})
          .allFinite());
  CHECK_THAT(warning, ContainsSubstring("25% of the nodes"));

  Dataset bare(graphs().name());
  bare.add(path(3));
  CHECK_THROWS_WITH(
      model.embed(bare),
      ContainsSubstring("1 node label and 2 node attribute columns, but these graphs have 1 and 0"));
}

TEST_CASE("several threads embed with one model") {
  const Model model = small_model();
  std::vector<Matrix> results(4);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Matrix& result : results) threads.emplace_back([&] { result = model.embed(graphs()); });
  for (std::thread& thread : threads) thread.join();
  for (const Matrix& result : results) CHECK(near(result, model.embed(graphs())));
}

TEST_CASE("a damaged, foreign or newer model file is refused") {
  const Scratch folder;
  small_model().save(folder / "good");
  const std::string bytes = read_file(folder / "good");
  const auto load = [&](const std::string& contents) {
    write_file(folder / "bad", contents);
    Model::load(folder / "bad");
  };
  const auto load_with = [&](const std::string& key, const std::string& value) {
    TensorFile file = TensorFile::read(folder / "good");
    file.metadata[key] = value;
    file.write(folder / "bad");
    Model::load(folder / "bad");
  };
  CHECK_THROWS_WITH(load(bytes.substr(0, bytes.size() - 4)), ContainsSubstring("cut short"));
  CHECK_THROWS_WITH(load("just some text"), ContainsSubstring("not a model in the safetensors format"));
  CHECK_THROWS_WITH(load_with("format", "pt"), ContainsSubstring("not a grince model"));
  CHECK_THROWS_WITH(load_with("format_version", "2"), ContainsSubstring("upgrade grince"));
  CHECK_THROWS_WITH(load_with("option.hidden", "8192"), ContainsSubstring("do not match"));
  CHECK_THROWS_WITH(load_with("option.hidden", "31"), ContainsSubstring("has the shape"));
}

}  // namespace grince::test
