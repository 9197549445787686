#include <catch2/generators/catch_generators.hpp>
#include <chrono>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "grince/datasets/arrays.h"
#include "grince/experiments/benchmark.h"
#include "support/files.h"

namespace grince::test {
namespace {

using Words = std::vector<std::string>;
constexpr const char* small = "demo:graphs=60";

nlohmann::json json_of(Words words) {
  words.emplace_back("--json");
  const Outcome outcome = run(words);
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  return nlohmann::json::parse(outcome.out);
}

}  // namespace

TEST_CASE("info reports counts and repairs") {
  const Scratch folder(Files{{"X_A.txt", "1,2\n2,2\n"},
                             {"X_graph_indicator.txt", "1\n1\n3\n"},
                             {"X_graph_labels.txt", "0\n1\n2\n"}});
  const auto info = json_of({"info", folder.path()});
  for (const auto& [key, count] : std::map<std::string, int>{
           {"graphs", 2}, {"nodes", 3}, {"edges", 1}, {"classes", 2}, {"skipped", 1}}) {
    CHECK(info.at(key) == count);
  }
  CHECK_THAT(run({"info", folder.path()}).out,
             ContainsSubstring("1 edges listed one way") && ContainsSubstring("1 self loops"));
}

TEST_CASE("train, embed and evaluate in turn give the benchmark's score") {
  const Scratch folder;
  const auto trained =
      json_of({"train", small, "--epochs", "3", "--q", "0.3", "--seed=4", "--out", folder / "model"});
  CHECK(trained.at("loss").size() == 3);
  CHECK(trained.at("epoch_seconds").size() == 3);
  CHECK(trained.at("config").at("q") == 0.3);
  CHECK(json_of({"embed", folder / "model", small, "--out", folder / "x.npy"}).at("rows") == 60);
  CHECK(read_npy_integers(folder / "x.ids.npy").back() == 60);
  const auto score =
      json_of({"evaluate", folder / "x.npy", "--labels", folder / "x.labels.npy", "--seed", "4"});

  const auto results = json_of({"benchmark", small, "--epochs", "3", "--q=0.3", "--seed", "4", "--seeds", "1",
                                "--no-baselines", "--out", folder / "out"});
  const auto& result = results.at("results").at(0);
  CHECK(result.at("accuracy") == score.at("accuracy"));
  CHECK(result.at("baselines").empty());
  CHECK(result.at("seconds").at("train") > 0);
  CHECK(nlohmann::json::parse(read_file(folder / "out/results.json")) == results);
}

TEST_CASE("flags override the config file, which overrides the preset") {
  const Scratch folder(
      Files{{"config.json", R"({"preset": "paper", "epochs": 1, "hidden": 4, "log-size": true})"}});
  const auto config = json_of({"train", small, "--config", folder / "config.json", "--hidden", "6",
                               "--degree", "true", "--out", folder / "m"})
                          .at("config");
  CHECK(config.at("readout") == "sum");
  CHECK(config.at("log-size") == true);
  CHECK(config.at("hidden") == 6);
  CHECK(config.at("degree") == true);
}

TEST_CASE("a wrong call exits with 2 and a failed run with 1, each with its cause") {
  const auto [words, status, message] = GENERATE(table<Words, int, std::string>({
      {{"benchmrak"}, 2, "did you mean 'benchmark'"},
      {{"benchmark", small, "--epoch", "3"}, 2, "did you mean 'epochs'"},
      {{"benchmark", small, "--epochs"}, 2, "--epochs needs a value"},
      {{"benchmark", small, "--rate", "-0.1"}, 2, "rate must be in [0, 1]"},
      {{"benchmark", small, "--device", "tpu"}, 2, "unknown device"},
      {{"benchmark"}, 2, "usage: grince benchmark DATA..."},
      {{"train", small}, 2, "--out is required"},
      {{"train", small, "--epochs", "9999999", "--out", "/no/such/folder/model"}, 1, "cannot write"},
      {{"info", "NOT-A-SET"}, 1, "GRINCE_DATA"},
      {{"embed", "absent.safetensors", small, "--out", "x.txt"}, 2, ".npy or .csv"},
  }));
  const Outcome outcome = run(words);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring(message));
}

TEST_CASE("no command overwrites its input") {
  Files files = toy_files();
  files["toy.zip"] = zip(toy_files());
  const Scratch folder(files);
  CHECK(run({"train", folder / "toy.zip", "--out", folder / "./toy.zip"}).status == 2);
  CHECK(run({"train", folder / "TOY_A.txt", "--out", folder / "TOY_node_labels.txt"}).status == 2);
  for (const auto& [name, contents] : files) CHECK(read_file(folder / name) == contents);
}

TEST_CASE("a run that is killed or interrupted and then resumed ends with the same model bytes") {
  const Scratch folder;
  const auto train = [&](const std::string& out) {
    return Words{"train", "demo:graphs=300", "--epochs", "150", "--resume", "--out", folder / out};
  };
  REQUIRE(run(train("unbroken")).status == 0);

  const int signal = GENERATE(SIGKILL, SIGINT);
  Program program(train("broken"));
  for (int waits = 0; waits < 30'000 && !std::filesystem::exists(folder / "broken.checkpoint"); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  program.signal(signal);
  const Outcome outcome = program.wait();
  REQUIRE_FALSE(std::filesystem::exists(folder / "broken"));
  if (signal == SIGINT)
    CHECK_THAT(outcome.err, ContainsSubstring("interrupted") && ContainsSubstring("--resume"));

  const Outcome second = run(train("broken"));
  CHECK_THAT(second.err, !ContainsSubstring("from the beginning"));
  CHECK((read_file(folder / "broken") == read_file(folder / "unbroken")));
}

TEST_CASE("the manual lists each option as it is declared") {
  const std::string manual = read_file(source_path("docs/command-line.md"));
  for (const OptionInfo& option : list_benchmark_options()) {
    CHECK_THAT(manual, ContainsSubstring("| `--" + option.name + "` | " + option.default_value + " | " +
                                         option.help + " |"));
  }
}

}  // namespace grince::test
