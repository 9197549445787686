#pragma once

#include <nlohmann/json.hpp>

#include "grince/experiments/benchmark.h"

namespace grince {

using Json = nlohmann::ordered_json;

/// With numbers and switches as such, so that it serves as a config file.
GRINCE_API Json json_of(const Settings& settings);
GRINCE_API Json json_of(const Accuracy& accuracy);
GRINCE_API Json json_of(const DatasetSummary& summary);
GRINCE_API Json json_of(std::span<const EpochRecord> epochs);

/// The object as text, with the version and the build added.
GRINCE_API std::string document(Json object);

}  // namespace grince
