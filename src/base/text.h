#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grince/base/api.h"

namespace grince {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// The trimmed pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The number that all of `text` spells, in any locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Throws a UsageError that says `name` is no known `kind`, with the nearest of `known` or else all of them.
[[noreturn]] GRINCE_API void fail_unknown(std::string_view kind, std::string_view name,
                                          const std::vector<std::string>& known);

/// The entry of a name table whose `name` member is `name`.
template <class Table>
const auto& find_named(const Table& table, std::string_view kind, std::string_view name) {
  std::vector<std::string> known;
  for (const auto& entry : table) {
    if (entry.name == name) return entry;
    known.emplace_back(entry.name);
  }
  fail_unknown(kind, name, known);
}

}  // namespace grince
