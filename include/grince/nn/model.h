#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "grince/base/matrix.h"
#include "grince/base/settings.h"
#include "grince/graph/dataset.h"
#include "grince/graph/features.h"

namespace grince {

enum class Readout : std::uint8_t { sum, mean };

/// A GIN (Xu et al., ICLR 2019). A graph's embedding is the readout of every layer, side by side.
struct EncoderOptions {
  Index layers = 3;
  Index hidden = 32;
  bool learn_epsilon = false;  ///< learn a node's own weight, 1 + epsilon, beside its neighbours' 1
  Readout readout = Readout::mean;
  bool log_size = true;     ///< append the logarithm of the graph's node count
  bool standardise = true;  ///< each column to mean 0 and deviation 1 over the training graphs
  FeatureOptions features = {};
};

struct EmbedOptions {
  /// Integer labels mean different things in different data sets (carbon is 0 in MUTAG and 6 in BZR), so a
  /// model refuses labelled graphs under another name than its training data's, unless this is set.
  bool same_labels = false;
  std::string device = "auto";
  Notify on_warning = {};
};

/// A trained encoder with its feature vocabulary and scaling. It never changes, so copies are cheap and any
/// number of threads may use it.
class GRINCE_API Model {
 public:
  struct State;
  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  /// Opens a model, or the model inside a checkpoint.
  static Model load(const std::filesystem::path& path);

  /// Writes one safetensors file, atomically.
  void save(const std::filesystem::path& path) const;

  /// A row for each graph; NaN for one that is skipped. A graph's row does not depend on the others.
  [[nodiscard]] Matrix embed(const Dataset& data, const EmbedOptions& options = {}) const;

  /// The columns of an embedding.
  [[nodiscard]] Index width() const;

  /// The options that it was trained with.
  [[nodiscard]] const Settings& settings() const;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace grince
