#pragma once

#include "base/option_table.h"
#include "grince/nn/model.h"

namespace grince {

inline OptionTable<EncoderOptions> encoder_option_table() {
  const OptionTable<FeatureOptions> features{{
      member_option("attributes", &FeatureOptions::attributes, "read the nodes' real-valued attributes"),
      member_option("standardise-attributes", &FeatureOptions::standardise_attributes,
                    "scale each attribute to mean 0, deviation 1"),
      member_option("degree", &FeatureOptions::degree, "read each node's binned degree"),
  }};
  return OptionTable<EncoderOptions>{
      {
          member_option("layers", &EncoderOptions::layers, "GIN layers", Range{1, 256}),
          member_option("hidden", &EncoderOptions::hidden, "width of each layer", Range{1, 8192}),
          member_option("learn-epsilon", &EncoderOptions::learn_epsilon,
                        "learn the weight of a node beside its neighbours"),
          choice_option("readout", &EncoderOptions::readout, "how nodes are pooled: sum or mean",
                        {"sum", "mean"}),
          member_option("log-size", &EncoderOptions::log_size,
                        "append the log of the node count to embeddings"),
          member_option("standardise", &EncoderOptions::standardise,
                        "scale embeddings to mean 0, deviation 1"),
      }}
      .with(&EncoderOptions::features, features);
}

}  // namespace grince
