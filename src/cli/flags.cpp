#include <cxxopts.hpp>

#include "base/option_table.h"
#include "base/span.h"
#include "cli/command.h"

namespace grince::cli {
namespace {

const std::vector<OptionInfo> common_options{
    {"json", "print one JSON object", "false"},
    {"seed", "seed of all randomness", "0"},
    {"threads", "threads to use (default: one for each core)", ""},
    {"device", "auto, cpu, cuda or cuda:N", "auto"},
    {"config", "a JSON file of options; flags override it", ""},
    {"offline", "never download a data set", "false"},
    {"base-url", "where to download NAME.zip from (default: $GRINCE_URL, or the TUDataset site)", ""},
};

bool is_switch(const OptionInfo& option) {
  return option.default_value == "true" || option.default_value == "false";
}

bool has(const std::vector<OptionInfo>& options, std::string_view name) {
  return std::ranges::find(options, name, &OptionInfo::name) != options.end();
}

std::vector<OptionInfo> options_of(const Command& command) {
  std::vector<OptionInfo> options = command.options;
  std::erase_if(options, [](const OptionInfo& option) { return has(common_options, option.name); });
  append(options, common_options);
  return options;
}

/// Rewrites what cxxopts does not read (--q, --no-switch, --switch false), and names unknown flags.
std::vector<std::string> normalise(const std::vector<OptionInfo>& options,
                                   std::span<const std::string> words) {
  std::vector<std::string> result{"grince"};
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with("--")) {
      result.push_back(*word);
      continue;
    }
    const auto equals = word->find('=');
    const bool negated = word->starts_with("--no-") && equals == std::string::npos;
    const OptionInfo& option = find_named(options, "option", word->substr(0, equals).substr(negated ? 5 : 2));
    const std::string* next = word + 1 != words.end() ? &word[1] : nullptr;
    result.push_back((option.name.size() == 1 ? "-" : "--") + option.name);
    if (equals != std::string::npos) {
      result.push_back(word->substr(equals + 1));
    } else if (is_switch(option) && (negated || next == nullptr || (*next != "true" && *next != "false"))) {
      result.emplace_back(negated ? "false" : "true");
    } else {
      require(!negated && next != nullptr && !next->starts_with("--"), "--{} needs a value", option.name);
      result.push_back(*++word);
    }
  }
  return result;
}

Call parse_flags(const std::vector<OptionInfo>& options, std::span<const std::string> words) {
  cxxopts::Options parser("grince");
  for (const OptionInfo& option : options)
    parser.add_options()(option.name, option.help, cxxopts::value<std::string>());
  const std::vector<std::string> normalised = normalise(options, words);
  std::vector<const char*> pointers(normalised.size());
  std::ranges::transform(normalised, pointers.begin(), &std::string::c_str);
  try {
    const cxxopts::ParseResult parsed = parser.parse(count_of(pointers), pointers.data());
    Call call{.arguments = parsed.unmatched(), .settings = {}};
    for (const OptionInfo& option : options) {
      if (parsed.count(option.name) > 0) call.settings[option.name] = parsed[option.name].as<std::string>();
    }
    return call;
  } catch (const cxxopts::exceptions::exception& error) {
    throw UsageError(error.what());
  }
}

void add_config_file(Call& call, const Command& command, std::span<const Command> commands) {
  const std::string path = call.text("config");
  const std::vector<OptionInfo> options = options_of(command);
  for (const auto& [name, value] : read_settings(path)) {
    const bool of_another =
        std::ranges::any_of(commands, [&](const Command& other) { return has(other.options, name); });
    if (of_another && !has(options, name)) {
      warn(fmt::format("{}: {} ignores the option {}", path, command.name, name));
      continue;
    }
    try {
      call.settings.try_emplace(find_named(options, "option", name).name, value);
    } catch (const UsageError& error) {
      fail<UsageError>("{}: {}", path, error.what());
    }
  }
}

void check_arguments(const Call& call, const Command& command) {
  const std::string arguments = command.usage.substr(0, command.usage.find(" --"));
  const auto expected = 1 + std::ranges::count(arguments, ' ');
  const auto given = std::ssize(call.arguments);
  require(given == expected || (given > expected && arguments.ends_with("...")),
          "usage: grince {} {} (got {} argument{})", command.name, command.usage, given,
          given == 1 ? "" : "s");
}

}  // namespace

Call parse_call(const Command& command, std::span<const Command> commands,
                std::span<const std::string> words) {
  Call call = parse_flags(options_of(command), words);
  if (call.settings.contains("config")) add_config_file(call, command, commands);
  check_arguments(call, command);
  return call;
}

std::string help_of(const Command& command) {
  std::string help =
      fmt::format("usage: grince {} {} [options]\n\n{}\n\n", command.name, command.usage, command.summary);
  for (const OptionInfo& option : options_of(command)) {
    const bool on = option.default_value == "true";
    const std::string flag = is_switch(option) ? (on ? "[no-]" : "") + option.name : option.name + " X";
    const bool shows_default = !option.default_value.empty() && option.default_value != "false";
    help += fmt::format("  --{:<29}{}{}\n", flag, option.help,
                        shows_default ? fmt::format(" (default: {})", on ? "on" : option.default_value) : "");
  }
  return help;
}

}  // namespace grince::cli
