#include "base/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.h"

namespace grince {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(trim(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(trim(text));
  return pieces;
}

void fail_unknown(std::string_view kind, std::string_view name, const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& other) { return edit_distance(name, other); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && 2 * distance(*nearest) <= std::max(name.size(), nearest->size())) {
    fail<UsageError>("unknown {} '{}'; did you mean '{}'?", kind, name, *nearest);
  }
  fail<UsageError>("unknown {} '{}'; choose from {}", kind, name, fmt::join(known, ", "));
}

}  // namespace grince
