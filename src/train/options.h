#pragma once

#include "base/option_table.h"
#include "grince/train/pretrain.h"

namespace grince {

OptionTable<TrainOptions> train_option_table();

/// Tells `notify` of settings that the chosen loss has no use for.
void warn_of_ignored_settings(const TrainOptions& options, const Settings& settings, const Notify& notify);

/// Tells `notify` of features in the data that the encoder does not read, and of data without edges.
void warn_of_ignored_features(const Dataset& data, const FeatureOptions& options, const Notify& notify);

}  // namespace grince
