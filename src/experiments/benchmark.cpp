#include "grince/experiments/benchmark.h"

#include <cmath>
#include <set>

#include "base/stopwatch.h"
#include "eval/options.h"
#include "eval/protocol.h"
#include "grince/nn/runtime.h"
#include "train/options.h"

namespace grince {
namespace {

OptionTable<BenchmarkOptions> option_table() {
  return OptionTable<BenchmarkOptions>{
      {
          member_option("seeds", &BenchmarkOptions::seeds, "runs, each with its own seed", Range{1, 1e6}),
          member_option("baselines", &BenchmarkOptions::baselines,
                        "also score the majority class, the untrained encoder and a WL kernel"),
          member_option("inductive", &BenchmarkOptions::inductive,
                        "train anew on each fold's training graphs"),
      }}
      .with(&BenchmarkOptions::train, train_option_table())
      .with(&BenchmarkOptions::eval, protocol_option_table());
}

std::string describe_protocol(const BenchmarkOptions& options) {
  return fmt::format("{}; {}; {} seed{}",
                     options.inductive ? "inductive (encoder fitted on each fold's training graphs)"
                                       : "transductive (encoder sees all graphs, no labels)",
                     grince::describe_protocol(options.eval), options.seeds, options.seeds == 1 ? "" : "s");
}

struct Stopped {};

/// Scores one recipe under one seed's protocol, and keeps the time and the epochs.
struct Runner {
  const Dataset& data;
  bool inductive;
  BenchmarkResult::Seconds seconds = {};
  std::vector<std::vector<EpochRecord>> runs = {};

  Score score(const Protocol& protocol, const TrainOptions& options) {
    const std::vector<Index> folds = first_indices(count_of(protocol.splits()));
    if (!inductive) return fit_and_score(data, protocol, folds, options);
    Score all;
    for (const Index fold : folds) {
      const Dataset training = data.subset(pick(protocol.rows(), protocol.splits()[fold].train));
      const Score one = fit_and_score(training, protocol, {&fold, 1}, options);
      append(all.folds, one.folds);
      append(all.chosen_c, one.chosen_c);
    }
    return all;
  }

  Score fit_and_score(const Dataset& training, const Protocol& protocol, Indices folds,
                      TrainOptions options) {
    std::vector<EpochRecord>& epochs = runs.emplace_back();
    options.callbacks.push_back(record_epochs(epochs));
    Stopwatch clock;
    const Model model = pretrain(training, options);
    if (count_of(epochs) < options.epochs) throw Stopped();
    seconds.train += clock.lap();
    const Matrix embeddings = model.embed(data, {.device = options.device});
    seconds.embed += clock.lap();
    Score score = protocol.score(embeddings, folds);
    seconds.evaluate += clock.lap();
    return score;
  }
};

TrainOptions untrained(TrainOptions options) {
  options.epochs = 0;
  options.calibrate = true;
  options.callbacks.clear();
  return options;
}

}  // namespace

double Accuracy::mean() const {
  double sum = 0;
  for (const Score& seed : seeds) sum += seed.mean();
  return sum / count_of(seeds);
}

double Accuracy::deviation() const {
  const double centre = mean();
  double squares = 0;
  for (const Score& seed : seeds) squares += std::pow(seed.mean() - centre, 2);
  return seeds.size() > 1 ? std::sqrt(squares / (count_of(seeds) - 1)) : 0;
}

void check_benchmark(const Dataset& data, const BenchmarkOptions& options) {
  option_table().check(options);
  require(options.train.checkpoint.empty(), "a benchmark trains many models, so it takes no checkpoint");
  EvalOptions quiet = options.eval;
  quiet.on_warning = {};
  const Protocol checked(data, quiet);
}

BenchmarkResult benchmark(const Dataset& data, const BenchmarkOptions& options) {
  check_benchmark(data, options);
  BenchmarkResult result;
  result.dataset = data.name();
  result.summary = data.summary();
  result.device = resolve_device(options.train.device);
  result.features = describe_features(data.columns(), options.train.encoder.features);
  result.published = published_figures(data.name());
  if (options.baselines) result.baselines.emplace();

  TrainOptions train = options.train;
  EvalOptions eval = options.eval;
  std::set<std::string> told;  // every seed would repeat the warnings
  train.on_warning = eval.on_warning = [&](const std::string& message) {
    if (told.insert(message).second) tell(options.on_warning, message);
  };
  Runner runner{.data = data, .inductive = options.inductive};
  for (Index run = 0; run < options.seeds; ++run) {
    train.seed = eval.seed = options.train.seed + run;
    const Protocol protocol(data, eval);
    const std::string stage = fmt::format("{}, seed {} of {}", data.name(), run + 1, options.seeds);
    tell(options.on_stage, stage);
    try {
      result.accuracy.seeds.push_back(runner.score(protocol, train));
    } catch (const Stopped&) {
      if (run == 0) fail("{}: stopped before its first seed was scored", data.name());
      runner.runs.resize(run * (options.inductive ? protocol.splits().size() : 1));
      break;
    }
    if (!result.baselines) continue;

    tell(options.on_stage, stage + ", baselines");
    const Stopwatch clock;
    result.baselines->majority.seeds.push_back(protocol.score_majority());
    result.baselines->untrained.seeds.push_back(
        Runner{.data = data, .inductive = options.inductive}.score(protocol, untrained(train)));
    result.baselines->subtree.seeds.push_back(
        protocol.score(subtree_kernel(data, protocol.rows(), train.encoder.layers)));
    runner.seconds.baselines += clock.seconds();
  }
  BenchmarkOptions done = options;
  done.seeds = count_of(result.accuracy.seeds);
  result.settings = describe(done);
  result.protocol = describe_protocol(done);
  result.seconds = runner.seconds;
  result.runs = std::move(runner.runs);
  return result;
}

BenchmarkOptions configure(const BenchmarkOptions& options, const Settings& settings) {
  BenchmarkOptions configured = option_table().apply(options, settings);
  warn_of_ignored_settings(configured.train, settings, options.on_warning);
  return configured;
}

Settings describe(const BenchmarkOptions& options) { return option_table().describe(options); }

std::vector<OptionInfo> list_benchmark_options() { return option_table().list(); }

}  // namespace grince
