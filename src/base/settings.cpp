#include "grince/base/settings.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "base/fail.h"
#include "grince/base/files.h"

namespace grince {
namespace {

using Json = nlohmann::json;

std::string as_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());  // 20.0 is 20
  if (!value.is_array()) return value.dump();
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(as_text(item));
  return fmt::to_string(fmt::join(items, ","));
}

}  // namespace

Settings read_settings(const std::filesystem::path& path) {
  std::set<std::string> seen;
  const auto refuse_repeats = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    require(depth <= 2, "{}: options do not nest", path.string());
    require(event != Json::parse_event_t::key || seen.insert(parsed.get<std::string>()).second,
            "{}: {} is set twice", path.string(), parsed.dump());
    return true;
  };
  Json object;
  try {
    object = Json::parse(read_file(path), refuse_repeats, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    fail<UsageError>("{}: expected JSON in UTF-8: {}", path.string(), error.what());
  }
  require(object.is_object(), R"({}: expected a JSON object, such as {{"epochs": 20}})", path.string());
  Settings settings;
  for (const auto& [name, value] : object.items()) {
    require(!value.is_null() && !value.is_object(), "{}: \"{}\" needs a number, a text, true or false",
            path.string(), name);
    settings[name] = as_text(value);
  }
  return settings;
}

}  // namespace grince
