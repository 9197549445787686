#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "grince/base/settings.h"

namespace grince {

/// One declaration of an option, which serves the library, the flags, the config file and the docs.
template <class Options>
struct Option {
  std::string name;
  std::string help;
  std::function<std::optional<std::string>(const Options&)> get;  ///< nothing where it does not apply
  std::function<void(Options&, std::string_view)> set;
  std::function<void(const Options&)> check = {};
};

template <class Value>
Value parse_value(std::string_view name, std::string_view text) {
  text = trim(text);
  if constexpr (std::same_as<Value, bool>) {
    require(text == "true" || text == "false", "{} must be true or false, got '{}'", name, text);
    return text == "true";
  } else {
    const auto number = parse_number<Value>(text);
    if (number) return *number;
    const char* kind = std::unsigned_integral<Value> ? "a whole number from 0" : "a whole number";
    fail<UsageError>("{} must be {}, got '{}'", name, std::integral<Value> ? kind : "a number", text);
  }
}

/// The values that a number may take.
struct Range {
  double low;
  double high;
  bool low_included = true;

  void check(std::string_view name, double value) const {
    require((low_included ? value >= low : value > low) && value <= high, "{} must be in {}{}, {}], got {}",
            name, low_included ? '[' : '(', low, high, value);
  }
};

constexpr Range above_zero_up_to(double high) { return {.low = 0, .high = high, .low_included = false}; }

/// An option that is a number or a switch in a member.
template <class Options, class Value>
Option<Options> member_option(const std::string& name, Value Options::* member, const std::string& help,
                              std::optional<Range> range = {}) {
  return {.name = name,
          .help = help,
          .get = [=](const Options& options) { return fmt::format("{}", options.*member); },
          .set = [=](Options& options,
                     std::string_view text) { options.*member = parse_value<Value>(name, text); },
          .check =
              [=](const Options& options) {
                if (range) range->check(name, static_cast<double>(options.*member));
              }};
}

/// An option that is an enumeration in a member; `names` are its values in order.
template <class Options, class Enum>
Option<Options> choice_option(const std::string& name, Enum Options::* member, const std::string& help,
                              const std::vector<std::string>& names) {
  return {.name = name,
          .help = help,
          .get = [=](const Options& options) { return names.at(static_cast<std::size_t>(options.*member)); },
          .set =
              [=](Options& options, std::string_view text) {
                const auto found = std::ranges::find(names, trim(text));
                if (found == names.end()) fail_unknown(name, text, names);
                options.*member = static_cast<Enum>(found - names.begin());
              }};
}

/// All options of one struct. They are applied in the order of their declaration.
template <class Options>
struct OptionTable {
  std::vector<Option<Options>> entries;

  /// Adds the options of a member struct.
  template <class Inner>
  OptionTable with(Inner Options::* member, const OptionTable<Inner>& inner) && {
    for (const Option<Inner>& option : inner.entries) {
      entries.push_back(
          {.name = option.name,
           .help = option.help,
           .get = [=](const Options& options) { return option.get(options.*member); },
           .set = [=](Options& options, std::string_view text) { option.set(options.*member, text); },
           .check =
               [=](const Options& options) {
                 if (option.check) option.check(options.*member);
               }});
    }
    return std::move(*this);
  }

  void check(const Options& options) const {
    for (const auto& option : entries) {
      if (option.check) option.check(options);
    }
  }

  [[nodiscard]] Options apply(Options options, const Settings& settings) const {
    for (const auto& [name, text] : settings) find_named(entries, "option", name);
    for (const auto& option : entries) {
      if (const auto given = settings.find(option.name); given != settings.end())
        option.set(options, given->second);
    }
    check(options);
    return options;
  }

  [[nodiscard]] Settings describe(const Options& options) const {
    Settings settings;
    for (const auto& option : entries) {
      if (const auto value = option.get(options)) settings[option.name] = *value;
    }
    return settings;
  }

  [[nodiscard]] std::vector<OptionInfo> list() const {
    std::vector<OptionInfo> infos;
    infos.reserve(entries.size());
    for (const auto& option : entries)
      infos.push_back({option.name, option.help, option.get({}).value_or("")});
    return infos;
  }
};

}  // namespace grince
