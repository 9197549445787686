#include "train/options.h"

#include <array>
#include <utility>

#include "nn/options.h"

namespace grince {
namespace {

struct NamedObjective {
  std::string_view name;
  Objective objective;
};

Objective named_objective(std::string_view name) {
  const std::array built_in{
      NamedObjective{Rince::name, Rince{}},
      NamedObjective{InfoNce::name, InfoNce{}},
  };
  return find_named(built_in, "loss", name).objective;
}

std::string name_of(const Objective& objective) {
  return std::visit([](const auto& loss) { return std::string(loss.name); }, objective);
}

/// An option of every objective on which `field` can be called, and which returns the member.
template <class Value>
Option<TrainOptions> objective_option(const std::string& name, const std::string& help, auto field,
                                      std::optional<Range> range = {}) {
  const auto with_field = [=](auto& options, const auto& use) {
    std::visit(
        [&](auto& loss) {
          if constexpr (std::invocable<decltype(field), decltype(loss)>) use(field(loss));
        },
        options.objective);
  };
  return {.name = name,
          .help = help,
          .get =
              [=](const TrainOptions& options) {
                std::optional<std::string> text;
                with_field(options, [&](Value value) { text = fmt::format("{}", value); });
                return text;
              },
          .set =
              [=](TrainOptions& options, std::string_view text) {
                const auto parsed = parse_value<Value>(name, text);
                with_field(options, [&](Value& value) { value = parsed; });
              },
          .check =
              [=](const TrainOptions& options) {
                if (range) with_field(options, [&](Value value) { range->check(name, value); });
              }};
}

#define GRINCE_FIELD(member) [](auto& loss) -> decltype((loss.member)) { return loss.member; }

void use_paper_recipe(TrainOptions& options) {
  options.objective = Rince{.q = 0.1, .lambda = 0.025, .temperature = 0.2, .symmetric = false};
  options.augment = standard_augmentation();
  options.rate = 0.1;
  options.augment_both = false;
  options.encoder = {.layers = 3,
                     .hidden = 32,
                     .learn_epsilon = false,
                     .readout = Readout::sum,
                     .log_size = false,
                     .standardise = false,
                     .features = {.attributes = false, .standardise_attributes = false, .degree = false}};
  options.epochs = 20;
  options.batch_size = 128;
  options.learning_rate = 0.01;
  options.calibrate = false;
}

}  // namespace

OptionTable<TrainOptions> train_option_table() {
  return OptionTable<TrainOptions>{
      {
          {.name = "preset",
           .help = "the recipe that the other options change: default or paper",
           .get = [](const TrainOptions& /*options*/) { return std::nullopt; },
           .set =
               [](TrainOptions& options, std::string_view name) {
                 Settings recipe = describe(preset(name));
                 recipe.erase("seed");
                 options = configure(options, recipe);
               }},
          {.name = "loss",
           .help = "rince or infonce",
           .get = [](const TrainOptions& options) { return name_of(options.objective); },
           .set =
               [](TrainOptions& options, std::string_view name) {
                 if (name != name_of(options.objective)) options.objective = named_objective(name);
               }},
          objective_option<double>("q", "RINCE: how little hard positives are trusted", GRINCE_FIELD(q),
                                   above_zero_up_to(1)),
          objective_option<double>("lambda", "RINCE: weight of the negatives", GRINCE_FIELD(lambda),
                                   above_zero_up_to(1)),
          objective_option<double>("temperature", "divides the cosines", GRINCE_FIELD(temperature),
                                   above_zero_up_to(1000)),
          objective_option<bool>("symmetric", "contrast in both directions", GRINCE_FIELD(symmetric)),
          {.name = "augment",
           .help = "the pool that views draw from; a+b is a sequence, a:0.2 sets a rate",
           .get = [](const TrainOptions& options) { return options.augment.name; },
           .set = [](TrainOptions& options,
                     std::string_view text) { options.augment = parse_augmentation(text); }},
          member_option("rate", &TrainOptions::rate, "share of a graph that an augmentation disturbs",
                        Range{0, 1}),
          member_option("augment-both", &TrainOptions::augment_both, "augment the anchor too"),
          member_option("epochs", &TrainOptions::epochs, "passes over the data", Range{0, 1e7}),
          member_option("batch-size", &TrainOptions::batch_size, "graphs in a step", Range{2, 1e6}),
          member_option("lr", &TrainOptions::learning_rate, "Adam's learning rate", above_zero_up_to(1e38)),
          member_option("calibrate", &TrainOptions::calibrate,
                        "measure batch norm's statistics again after training"),
          member_option("seed", &TrainOptions::seed, "seed of all randomness"),
      }}
      .with(&TrainOptions::encoder, encoder_option_table());
}

TrainOptions preset(std::string_view name) {
  struct Preset {
    std::string_view name;
    void (*apply)(TrainOptions&);
  };
  constexpr std::array presets{
      Preset{"default", [](TrainOptions& /*options*/) {}},
      Preset{"paper", use_paper_recipe},
  };
  TrainOptions options;
  find_named(presets, "preset", name).apply(options);
  return options;
}

void warn_of_ignored_settings(const TrainOptions& options, const Settings& settings, const Notify& notify) {
  for (const auto& option : train_option_table().entries) {
    if (option.name == "preset" || !settings.contains(option.name) || option.get(options)) continue;
    tell(notify, fmt::format("{} is ignored: the loss {} has no such option", option.name,
                             name_of(options.objective)));
  }
}

TrainOptions configure(const TrainOptions& options, const Settings& settings) {
  TrainOptions configured = train_option_table().apply(options, settings);
  warn_of_ignored_settings(configured, settings, options.on_warning);
  return configured;
}

Settings describe(const TrainOptions& options) { return train_option_table().describe(options); }

std::vector<OptionInfo> list_train_options() { return train_option_table().list(); }

std::string describe_features(const Columns& columns, const FeatureOptions& options) {
  std::string text = to_string({.node_labels = columns.node_labels,
                                .node_attributes = options.attributes ? columns.node_attributes : 0});
  if (options.degree) text += text.empty() ? "binned degree" : ", binned degree";
  return text.empty() ? "a constant" : text;
}

std::string describe_ignored(const Columns& columns, const FeatureOptions& options) {
  return to_string({.node_attributes = options.attributes ? 0 : columns.node_attributes,
                    .edge_labels = columns.edge_labels,
                    .edge_attributes = columns.edge_attributes});
}

void warn_of_ignored_features(const Dataset& data, const FeatureOptions& options, const Notify& notify) {
  if (data.summary().edges == 0) tell(notify, fmt::format("{}: no graph has an edge", data.name()));
  const std::string ignored = describe_ignored(data.columns(), options);
  if (ignored.empty()) return;
  const bool avoidable = !options.attributes && data.columns().node_attributes > 0;
  tell(notify, fmt::format("{}: the encoder ignores {}{}", data.name(), ignored,
                           avoidable ? "; the default preset, or --attributes, reads node attributes" : ""));
}

}  // namespace grince
