#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nn/modules.h"

namespace grince {

/// Everything that a model file holds.
struct Model::State {
  /// With fresh weights.
  State(std::string data_name, Settings trained_with, Vocabulary fitted, Random random);

  static State from_file(const TensorFile& file);
  [[nodiscard]] TensorFile to_file() const;

  [[nodiscard]] Index width() const { return options.layers * options.hidden + (options.log_size ? 1 : 0); }
  [[nodiscard]] Matrix embed(const Dataset& data, at::Device device) const;

  /// `encoder`, or a copy of it if it is on another device.
  [[nodiscard]] std::shared_ptr<const GinEncoder> encoder_on(at::Device device) const;

  /// Fits the scaling of embeddings to `data`, if the options ask for one.
  void fit_scaling(const Dataset& data);

  std::string dataset;
  Settings settings;
  EncoderOptions options;
  Vocabulary vocabulary;
  std::shared_ptr<GinEncoder> encoder;  ///< on the CPU, except while it trains
  std::vector<float> embedding_mean;    ///< both empty while embeddings are not scaled
  std::vector<float> embedding_scale;
};

}  // namespace grince
