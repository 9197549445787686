#include <fmt/format.h>

#include "base/span.h"
#include "base/stopwatch.h"
#include "cli/command.h"
#include "grince/datasets/arrays.h"
#include "grince/report/report.h"
#include "report/json.h"

namespace grince::cli {
namespace {

void run(const Call& call) {
  EvalOptions options = configure(EvalOptions{.on_warning = warn}, call.only(list_eval_options()));
  const std::vector<Label> labels = read_npy_integers(call.required("labels"));
  if (call.settings.contains("folds")) options.fold_of = read_npy_integers(call.text("folds"));
  const Matrix embeddings = read_npy_matrix(call.arguments[0]);

  const Stopwatch clock;
  const Accuracy accuracy{{cross_validate(embeddings, labels, options)}};
  options.folds = count_of(accuracy.seeds[0].folds);
  const auto skipped = embeddings.array().isNaN().rowwise().all().count();
  if (call.is_on("json")) {
    return fmt::print("{}", document({{"accuracy", json_of(accuracy)},
                                      {"protocol", describe_protocol(options)},
                                      {"skipped", skipped},
                                      {"seconds", clock.seconds()},
                                      {"config", json_of(describe(options))}}));
  }
  fmt::print("accuracy {}% ({}{})\n", to_text(accuracy), describe_protocol(options),
             skipped > 0 ? fmt::format("; {} blank rows left out", skipped) : "");
}

}  // namespace

Command evaluate_command() {
  std::vector<OptionInfo> options{{"labels", "a .npy file with each row's class", ""},
                                  {"folds", "a .npy file with each row's outer fold", ""}};
  append(options, list_eval_options());
  return {"evaluate", "X.npy --labels Y.npy", "Score embeddings with an SVM.", options, run};
}

}  // namespace grince::cli
