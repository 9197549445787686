#include "datasets/number_table.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace grince {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The lines that hold something other than blanks and separators.
class Rows {
 public:
  explicit Rows(std::string_view all) : rest_(all) {
    if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
  }

  bool next() {
    while (!rest_.empty()) {
      ++lines_read_;
      const auto end =
          std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
      text = {rest_.begin(), end};
      rest_.remove_prefix(text.size());
      if (rest_.starts_with('\r')) rest_.remove_prefix(1);
      if (rest_.starts_with('\n')) rest_.remove_prefix(1);
      while (!text.empty() && (is_blank(text.back()) || text.back() == ',' || text.back() == ';'))
        text.remove_suffix(1);
      if (text.empty()) continue;
      line = lines_read_;
      return true;
    }
    return false;
  }

  std::string_view text;
  std::size_t line = 0;

 private:
  std::string_view rest_;
  std::size_t lines_read_ = 0;
};

class FieldReader {
 public:
  FieldReader(const TextFile& file, const Rows& rows) : file_(file), rows_(rows) {
    for (const char separator : {',', ';'}) {
      if (rows.text.find(separator) != std::string_view::npos) separator_ = separator;
    }
  }

  /// Takes the first field off `row`.
  template <class T>
  T take(std::string_view& row) const {
    row = trim(row);
    T value{};
    const auto [end, error] = std::from_chars(row.data(), row.data() + row.size(), value);
    auto length = static_cast<std::size_t>(end - row.data());
    if (error != std::errc() || (length < row.size() && !separates(row[length])) || !std::isfinite(value)) {
      length = std::ranges::find_if(row, [&](char letter) { return separates(letter); }) - row.begin();
      value = parse_unusual<T>(trim(row.substr(0, length)));
    }
    row.remove_prefix(std::min(length + 1, row.size()));
    return value;
  }

 private:
  [[nodiscard]] bool separates(char letter) const {
    return separator_ == ' ' ? is_blank(letter) : letter == separator_;
  }

  /// Quotes, a plus sign, a decimal comma, or a whole number written as 1.0e+00.
  template <class T>
  T parse_unusual(std::string_view field) const {
    std::string text(field);
    if (text.size() >= 2 && text.front() == '"' && text.back() == '"')
      text = trim(field.substr(1, field.size() - 2));
    if (text.starts_with('+')) text.erase(0, 1);
    if (separator_ == ';') std::ranges::replace(text, ',', '.');

    const auto number = parse_number<double>(text);
    if (!number)
      refuse(field, rows_.line == 1 ? "is not a number (these files have no header)" : "is not a number");
    if (!std::isfinite(*number)) refuse(field, "is not a finite number");
    if (std::is_integral_v<T> && *number != std::floor(*number)) refuse(field, "is not a whole number");
    if (std::abs(*number) > std::numeric_limits<T>::max()) {
      refuse(field, fmt::format("is beyond the limit of {}", std::numeric_limits<T>::max()));
    }
    return static_cast<T>(*number);
  }

  [[noreturn]] void refuse(std::string_view field, std::string_view cause) const {
    if (field.empty()) fail("{}:{}: a value is missing", file_.name, rows_.line);
    if (file_.text.find('\0') != std::string::npos) {
      fail("{}:{}: this is not plain text; if it is UTF-16, save it as UTF-8", file_.name, rows_.line);
    }
    if (field.find_first_of(",; \t") != std::string_view::npos &&
        field.find_first_not_of("0123456789.,;-+eE \t") == std::string_view::npos) {
      cause = "is not one number: separate all values of a file alike, and write decimals with a point";
    }
    fail("{}:{}: {:?} {}", file_.name, rows_.line, field.substr(0, 40), cause);
  }

  const TextFile& file_;
  const Rows& rows_;
  char separator_ = ' ';
};

}  // namespace

template <class T>
Table<T> parse_table(const TextFile& file) {
  Table<T> table;
  Rows rows(file.text);
  if (!rows.next()) return table;
  const FieldReader fields(file, rows);
  const std::size_t first_line = rows.line;
  do {
    Index columns = 0;
    for (std::string_view row = rows.text; !row.empty(); ++columns)
      table.values.push_back(fields.take<T>(row));
    if (table.columns == 0) table.columns = columns;
    if (columns != table.columns) {
      fail("{}:{}: {} values, but line {} has {}", file.name, rows.line, columns, first_line, table.columns);
    }
  } while (rows.next());
  return table;
}

template Table<Index> parse_table(const TextFile&);
template Table<float> parse_table(const TextFile&);
template Table<double> parse_table(const TextFile&);

std::size_t line_of_row(const TextFile& file, Index row) {
  Rows rows(file.text);
  for (Index i = 0; i <= row; ++i) {
    if (!rows.next()) return rows.line + 1;
  }
  return rows.line;
}

}  // namespace grince
