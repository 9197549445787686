#include "base/fail.h"
#include "base/span.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "grince/base/files.h"
#include "grince/report/report.h"

namespace grince::cli {
namespace {

void run(const Call& call) {
  BenchmarkOptions options =
      configure(BenchmarkOptions{.on_warning = warn}, call.only(list_benchmark_options()));
  options.train.device = call.device();

  // Whatever can fail does so before the first training.
  std::vector<Dataset> datasets;
  std::vector<double> load_seconds;
  for (const std::string& source : call.arguments) {
    const Stopwatch clock;
    datasets.push_back(call.load(source));
    load_seconds.push_back(clock.seconds());
    check_benchmark(datasets.back(), options);
  }
  const std::filesystem::path folder = call.text("out");
  const std::filesystem::path stored = folder / "results.json";
  if (!folder.empty()) {
    std::error_code shown_by_the_check;
    std::filesystem::create_directories(folder, shown_by_the_check);
    call.check_output(stored);
  }

  ProgressLine line;
  std::string stage;
  options.on_stage = [&](const std::string& name) { line.show(stage = name, 0, "started"); };
  options.train.callbacks = {show_training(line, stage), stop_on_signal()};
  std::vector<BenchmarkResult> results;
  const auto seeds_done = [&] {
    return results.empty() ? options.seeds : count_of(results.back().accuracy.seeds);
  };
  for (Index i = 0; i < count_of(datasets) && seeds_done() == options.seeds; ++i) {
    results.push_back(benchmark(datasets[i], options));
    results.back().seconds.load = load_seconds[i];
    ProgressLine::clear();
    if (!folder.empty()) write_file(stored, to_json(results));
    if (!call.is_on("json")) fmt::print("{}{}", i > 0 ? "\n" : "", to_text(results.back()));
  }
  if (call.is_on("json")) fmt::print("{}", to_json(results));
  if (seeds_done() < options.seeds)
    fail("interrupted: {} has {} of {} seeds", results.back().dataset, seeds_done(), options.seeds);
}

}  // namespace

Command benchmark_command() {
  std::vector<OptionInfo> options{{"out", "a folder for results.json", ""}};
  append(options, list_benchmark_options());
  return {"benchmark", "DATA...", "Train, embed and cross-validate, beside baselines.", options, run};
}

}  // namespace grince::cli
