#pragma once

#include <string>

#include "base/fail.h"
#include "grince/graph/graph.h"

namespace grince {

struct TextFile {
  std::string name;  ///< as errors show it
  std::string text;
};

/// Parses rows of finite numbers, for T = Index, float or double. The first row sets the number of columns
/// and the separator: a semicolon (then a comma is a decimal point), a comma, or blanks. Blank rows are
/// passed over.
template <class T>
Table<T> parse_table(const TextFile& file);

template <class T>
Index row_count(const Table<T>& table) {
  return table.columns == 0 ? 0 : static_cast<Index>(table.values.size() / table.columns);
}

/// The line, from 1, that holds a row of the table; past the last row, the line after it.
std::size_t line_of_row(const TextFile& file, Index row);

template <class... Args>
[[noreturn]] void fail_at_row(const TextFile& file, Index row, fmt::format_string<Args...> message,
                              Args&&... args) {
  fail("{}:{}: {}", file.name, line_of_row(file, row), fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace grince
