#include <cstdio>

#include "base/option_table.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "grince/base/files.h"
#include "grince/datasets/load.h"
#include "grince/nn/runtime.h"

namespace grince::cli {

std::string Call::text(const std::string& name, const std::string& fallback) const {
  return settings.contains(name) ? settings.at(name) : fallback;
}

std::string Call::required(const std::string& name) const {
  require(!text(name).empty(), "--{} is required", name);
  return text(name);
}

bool Call::is_on(const std::string& name) const { return parse_value<bool>(name, text(name, "false")); }

Settings Call::only(const std::vector<OptionInfo>& options) const {
  Settings chosen;
  for (const OptionInfo& option : options) {
    if (settings.contains(option.name)) chosen[option.name] = settings.at(option.name);
  }
  return chosen;
}

Dataset Call::load(const std::string& source) const {
  ProgressLine line;
  return load_dataset(source, {.download = !is_on("offline"),
                               .base_url = text("base-url"),
                               .on_download = [&](std::int64_t received, std::int64_t total) {
                                 line.show("downloading " + source,
                                           total > 0 ? double(received) / double(total) : 0,
                                           fmt::format("{:.1f} MB", double(received) / 1e6));
                               }});
}

std::string Call::device() const {
  const std::string asked = text("device", "auto");
  const std::string found = resolve_device(asked);
  if (asked == "auto") fmt::print(stderr, "device: {}\n", found);
  return found;
}

void Call::check_output(const std::filesystem::path& path) const {
  std::vector<std::string> inputs = arguments;
  inputs.push_back(text("config"));
  for (const std::filesystem::path input : inputs) {
    std::error_code absent;
    require(!std::filesystem::equivalent(path, input, absent), "{}: writing it would overwrite an input",
            path.string());
  }
  require_writable(path);
}

void warn(const std::string& message) {
  ProgressLine::clear();
  fmt::print(stderr, "warning: {}\n", message);
}

}  // namespace grince::cli
