#include "base/fail.h"
#include "base/span.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "report/json.h"

namespace grince::cli {
namespace {

/// Data can be named in too many ways to tell whether `out` is part of it, so only models are replaced.
void require_model_or_nothing(const std::filesystem::path& out) {
  if (!std::filesystem::exists(out) || std::filesystem::is_empty(out)) return;
  try {
    Model::load(out);
  } catch (const Error&) {
    fail<UsageError>(
        "{}: it exists and is not a model, so it is not overwritten; remove it or choose another --out",
        out.string());
  }
}

void run(const Call& call) {
  TrainOptions options = configure(TrainOptions{.on_warning = warn}, call.only(list_train_options()));
  const std::string out = call.required("out");
  options.checkpoint = out + ".checkpoint";
  options.resume = call.is_on("resume");
  options.device = call.device();
  call.check_output(out);
  call.check_output(options.checkpoint);
  require_model_or_nothing(out);
  const Dataset data = call.load(call.arguments[0]);

  ProgressLine line;
  std::vector<EpochRecord> epochs;
  options.callbacks = {record_epochs(epochs), show_training(line, data.name()), stop_on_signal()};
  const Model model = pretrain(data, options);
  if (count_of(epochs) < options.epochs) {
    if (!std::filesystem::exists(options.checkpoint)) fail("interrupted before the first step");
    fail("interrupted after {} of {} epochs; run the same command with --resume to go on from {}",
         epochs.size(), options.epochs, options.checkpoint.string());
  }
  model.save(out);
  ProgressLine::clear();

  const std::string features = describe_features(data.columns(), options.encoder.features);
  if (call.is_on("json")) {
    Json object{{"dataset", data.name()}, {"model", out}, {"features", features}, {"device", options.device}};
    object.update(json_of(std::span<const EpochRecord>(epochs)));
    object["config"] = json_of(model.settings());
    return fmt::print("{}", document(object));
  }
  fmt::print("Trained on {} ({}) for {} epoch{}{}. The model is in {}\n", data.name(), features,
             epochs.size(), epochs.size() == 1 ? "" : "s",
             epochs.empty() ? "" : fmt::format(", to a loss of {:.4f}", epochs.back().loss), out);
}

}  // namespace

Command train_command() {
  std::vector<OptionInfo> options{{"out", "the model file; its checkpoint is OUT.checkpoint", ""},
                                  {"resume", "go on from the checkpoint", "false"}};
  append(options, list_train_options());
  return {"train", "DATA --out MODEL", "Train an encoder without labels.", options, run};
}

}  // namespace grince::cli
