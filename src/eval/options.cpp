#include "eval/options.h"

#include <fmt/ranges.h>

namespace grince {
namespace {

Option<EvalOptions> c_values_option() {
  return {.name = "c-values",
          .help = "values of the SVM's C to choose from, ascending",
          .get = [](const EvalOptions& options) { return fmt::to_string(fmt::join(options.c_values, ",")); },
          .set =
              [](EvalOptions& options, std::string_view text) {
                options.c_values.clear();
                for (const auto value : split(text, ','))
                  options.c_values.push_back(parse_value<double>("c-values", value));
              },
          .check =
              [](const EvalOptions& options) {
                for (const double value : options.c_values) above_zero_up_to(1e6).check("c-values", value);
                require(!options.c_values.empty() && std::ranges::is_sorted(options.c_values),
                        "c-values must be one value or more, ascending");
              }};
}

OptionTable<EvalOptions> option_table() {
  auto table = protocol_option_table();
  table.entries.push_back(member_option("seed", &EvalOptions::seed, "seed of the folds"));
  return table;
}

}  // namespace

OptionTable<EvalOptions> protocol_option_table() {
  return {{
      choice_option("kernel", &EvalOptions::kernel, "the SVM's kernel: rbf or linear", {"rbf", "linear"}),
      member_option("outer-folds", &EvalOptions::folds, "folds that are scored", Range{2, 1e6}),
      member_option("inner-folds", &EvalOptions::inner_folds, "folds that choose C", Range{2, 1000}),
      c_values_option(),
      member_option("memory-mb", &EvalOptions::memory_mb, "megabytes for kernel matrices",
                    above_zero_up_to(1e7)),
  }};
}

EvalOptions configure(const EvalOptions& options, const Settings& settings) {
  return option_table().apply(options, settings);
}

Settings describe(const EvalOptions& options) { return option_table().describe(options); }

std::string describe_protocol(const EvalOptions& options) {
  return fmt::format(
      "{} SVM, {}, {}", options.kernel == SvmKernel::rbf ? "RBF" : "variance-scaled linear",
      options.fold_of.empty() ? fmt::format("stratified {}-fold", options.folds) : "given folds",
      options.c_values.size() == 1 ? fmt::format("C {}", options.c_values[0])
                                   : fmt::format("C by inner {}-fold", options.inner_folds));
}

std::vector<OptionInfo> list_eval_options() { return option_table().list(); }

}  // namespace grince
