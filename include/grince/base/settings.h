#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "grince/base/api.h"

namespace grince {

/// Options by name, as flags, config files and stored models spell them: `{{"batch-size", "64"}}`.
using Settings = std::map<std::string, std::string>;

/// What a help page needs to know of an option.
struct OptionInfo {
  std::string name;
  std::string help;
  std::string default_value;  ///< "true" or "false" for a switch
};

/// Reads a JSON object of options. Comments are allowed, and a list stands for its items joined by commas.
GRINCE_API Settings read_settings(const std::filesystem::path& path);

}  // namespace grince
