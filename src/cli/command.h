#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "grince/base/settings.h"
#include "grince/graph/dataset.h"

namespace grince::cli {

/// A command's arguments, and its options from the flags and the config file together.
struct Call {
  std::vector<std::string> arguments;
  Settings settings;

  [[nodiscard]] std::string text(const std::string& name, const std::string& fallback = "") const;
  [[nodiscard]] std::string required(const std::string& name) const;
  [[nodiscard]] bool is_on(const std::string& name) const;

  /// The settings that `options` name.
  [[nodiscard]] Settings only(const std::vector<OptionInfo>& options) const;

  /// A data set, downloaded if need be.
  [[nodiscard]] Dataset load(const std::string& source) const;

  /// The device to run on; announced if it was left to "auto".
  [[nodiscard]] std::string device() const;

  /// Throws unless `path` can be written and is none of the inputs.
  void check_output(const std::filesystem::path& path) const;
};

struct Command {
  std::string name;
  std::string usage;  ///< what follows the name; its leading words in capitals are the arguments
  std::string summary;
  std::vector<OptionInfo> options;
  void (*run)(const Call&);
};

Command info_command();
Command benchmark_command();
Command train_command();
Command embed_command();
Command evaluate_command();

/// Parses what follows the command's name. `commands` are all, whose options a config file may hold too.
Call parse_call(const Command& command, std::span<const Command> commands,
                std::span<const std::string> words);

std::string help_of(const Command& command);

void warn(const std::string& message);

}  // namespace grince::cli
