#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "grince/augment/augment.h"
#include "grince/nn/model.h"
#include "grince/objectives/objectives.h"

namespace grince {

struct EpochRecord {
  double loss;  ///< the mean over its steps
  double seconds;
};

struct Progress {
  std::int64_t step;                    ///< steps done, those before a resume included
  std::int64_t steps;                   ///< in the whole run
  std::span<const EpochRecord> epochs;  ///< those finished
};

enum class Next : std::uint8_t { go_on, stop };

/// Called before the first step and after each one.
using Callback = std::function<Next(const Progress&)>;

/// A callback that keeps `epochs` up to date.
GRINCE_API Callback record_epochs(std::vector<EpochRecord>& epochs);

/// The defaults are the recipe that grince recommends; `preset("paper")` is the paper's.
struct TrainOptions {
  Objective objective = Rince{};
  Augmentation augment = standard_augmentation();
  double rate = 0.1;          ///< for augmentations without one of their own
  bool augment_both = false;  ///< else the original graph is the anchor
  EncoderOptions encoder = {};
  Index epochs = 20;
  Index batch_size = 128;
  double learning_rate = 0.01;  ///< of Adam
  /// After training, measure batch norm's statistics on the undisturbed graphs with the final weights.
  bool calibrate = true;
  std::uint64_t seed = 0;

  std::string device = "auto";
  /// If given, it is written after each epoch and when a callback stops the run.
  std::filesystem::path checkpoint = {};
  /// Go on from `checkpoint`, if it exists, to the very model that an unbroken run gives. A checkpoint of
  /// other options (but for `epochs` and `device`), data or build is refused.
  bool resume = false;
  std::vector<Callback> callbacks = {};
  Notify on_warning = {};
};

/// Learns graph embeddings by contrast, without graph labels. If a callback stops it, the model so far is
/// returned. Throws if the loss stops being finite.
GRINCE_API Model pretrain(const Dataset& data, const TrainOptions& options = {});

/// "default", or "paper": the graph experiment of Chuang et al. (CVPR 2022).
GRINCE_API TrainOptions preset(std::string_view name);

/// Applies options by name. A "preset" among them replaces the recipe first.
GRINCE_API TrainOptions configure(const TrainOptions& options, const Settings& settings);

/// The options that decide the result.
GRINCE_API Settings describe(const TrainOptions& options);

GRINCE_API std::vector<OptionInfo> list_train_options();

/// What an encoder reads of these graphs, in words.
GRINCE_API std::string describe_features(const Columns& columns, const FeatureOptions& options);

/// What it leaves unread, in words; empty if nothing.
GRINCE_API std::string describe_ignored(const Columns& columns, const FeatureOptions& options);

}  // namespace grince
