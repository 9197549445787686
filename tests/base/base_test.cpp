#include <cmath>

#include "base/fail.h"
#include "base/parallel.h"
#include "grince/experiments/benchmark.h"
#include "support/files.h"

namespace grince::test {

TEST_CASE("a random stream depends on its whole key and on nothing else") {
  const auto first = [](Random random) { return random.bits(); };
  const Random views(7, "views");
  CHECK(first(views.fork(1).fork(2)) == first(Random(7, "views").fork(1).fork(2)));
  CHECK(first(views.fork(1).fork(2)) != first(views.fork(2).fork(1)));
  CHECK(first(views) != first(Random(8, "views")));
  CHECK(first(views) != first(Random(7, "order")));
}

TEST_CASE("stochastic rounding keeps the mean") {
  Random random(0, "test");
  double sum = 0;
  for (int draw = 0; draw < 20000; ++draw) sum += random.round(2.3);
  CHECK(std::abs(sum / 20000 - 2.3) < 0.015);
}

TEST_CASE("a parallel loop throws its first task's error") {
  const auto failing = [](Index task) {
    if (task >= 3) fail("task {}", task);
  };
  CHECK_THROWS_WITH(parallel_for(100, failing), "task 3");
}

TEST_CASE("a write replaces a file whole, and a failed one leaves nothing behind") {
  const Scratch folder(Files{{"a", "old"}, {"sub/b", ""}});
  write_file(folder / "a", "new");
  CHECK(read_file(folder / "a") == "new");
  CHECK_THROWS_WITH(write_file(folder / "absent/a", "x"), ContainsSubstring("absent/a: cannot write"));
  CHECK_THROWS_WITH(write_file(folder / "sub", "x"), ContainsSubstring("folder"));
  require_writable(folder / "c");
  CHECK(folder.list() == std::vector<std::string>{"a", "sub/b"});
}

TEST_CASE("options survive the trip through their names") {
  const BenchmarkOptions options =
      configure(BenchmarkOptions{}, {{"preset", "paper"},
                                     {"loss", "infonce"},
                                     {"augment", "node-drop:0.2+subgraph, edge-perturb"},
                                     {"hidden", "7"},
                                     {"c-values", "1,10"},
                                     {"lr", "3e-4"}});
  CHECK(options.train.encoder.hidden == 7);
  CHECK(options.train.encoder.readout == Readout::sum);
  CHECK(options.train.learning_rate == 3e-4);
  CHECK(std::holds_alternative<InfoNce>(options.train.objective));
  CHECK(options.train.augment.name == "node-drop:0.2+subgraph,edge-perturb");
  CHECK(describe(configure(BenchmarkOptions{}, describe(options))) == describe(options));
}

TEST_CASE("a wrong option is an error that helps") {
  const auto set = [](const std::string& name, const std::string& value) {
    configure(TrainOptions{}, {{name, value}});
  };
  CHECK_THROWS_WITH(set("epoch", "1"), "unknown option 'epoch'; did you mean 'epochs'?");
  CHECK_THROWS_WITH(set("augment", "nodedrop"), ContainsSubstring("did you mean 'node-drop'"));
  CHECK_THROWS_WITH(set("q", "0"), "q must be in (0, 1], got 0");
  CHECK_THROWS_WITH(set("rate", "nan"), ContainsSubstring("rate must be in [0, 1]"));
  CHECK_THROWS_WITH(set("epochs", "2.5"), "epochs must be a whole number, got '2.5'");
  CHECK_THROWS_AS(set("readout", "max"), UsageError);
}

TEST_CASE("an option that the loss has no use for is named") {
  std::string warning;
  configure(TrainOptions{.on_warning = [&](const std::string& message) { warning = message; }},
            {{"loss", "infonce"}, {"q", "0.5"}});
  CHECK_THAT(warning, ContainsSubstring("q is ignored"));
}

TEST_CASE("a config file is read as people save it") {
  const Scratch folder(Files{
      {"good", "\xEF\xBB\xBF{\r\n// short\r\n\"epochs\": 3.0, \"augment\": [\"node-drop\", \"subgraph\"]}"},
      {"twice", R"({"q": 0.1, "q": 0.2})"},
      {"broken", "{\n\"q\": 0,1}"}});
  CHECK(read_settings(folder / "good") == Settings{{"epochs", "3"}, {"augment", "node-drop,subgraph"}});
  CHECK_THROWS_WITH(read_settings(folder / "twice"), ContainsSubstring("\"q\" is set twice"));
  CHECK_THROWS_WITH(read_settings(folder / "broken"), ContainsSubstring("line 2"));
}

}  // namespace grince::test
