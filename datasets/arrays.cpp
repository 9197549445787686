#include "grince/datasets/arrays.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/fail.h"
#include "base/text.h"
#include "grince/base/files.h"

namespace grince {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

struct ElementType {
  std::string_view code;
  std::size_t size;
  double (*read)(const char*);
};

template <class T>
constexpr ElementType element_type(std::string_view code) {
  return {code, sizeof(T), [](const char* bytes) {
            T value{};
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr std::array element_types{element_type<float>("<f4"),         element_type<double>("<f8"),
                                   element_type<std::int8_t>("|i1"),   element_type<std::int16_t>("<i2"),
                                   element_type<std::int32_t>("<i4"),  element_type<std::int64_t>("<i8"),
                                   element_type<std::uint8_t>("|u1"),  element_type<std::uint16_t>("<u2"),
                                   element_type<std::uint32_t>("<u4"), element_type<std::uint64_t>("<u8"),
                                   element_type<std::uint8_t>("|b1")};

class NpyFile {
 public:
  explicit NpyFile(const std::filesystem::path& path) : name_(path.string()), bytes_(read_file(path)) {
    if (!bytes_.starts_with(magic) || bytes_.size() < 12)
      fail("{}: not a .npy file (write one with numpy.save)", name_);
    const std::size_t length_size = bytes_[magic.size()] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes_[8], length_size);
    header_ = bytes_.substr(8 + length_size, length);
    data_start_ = 8 + length_size + length;

    const std::string_view code = field("'descr':", '\'', '\'');
    const auto* type = std::ranges::find(element_types, code, &ElementType::code);
    if (type == element_types.end())
      fail("{}: type {:?} is not read; save it as float32 or int64", name_, code);
    type_ = *type;
    column_major_ = header_.find("'fortran_order': True") != std::string::npos;
    for (const std::string_view text : split(field("'shape':", '(', ')'), ',')) {
      if (text.empty()) continue;
      const auto size = parse_number<Index>(text);
      if (!size || *size < 0) fail("{}: the header's size {:?} is not valid", name_, text);
      shape.push_back(*size);
    }
    auto expected = static_cast<double>(type_.size);
    for (const Index size : shape) expected *= size;
    if (expected == 0) fail("{}: the array is empty", name_);
    if (expected + static_cast<double>(data_start_) != static_cast<double>(bytes_.size())) {
      fail("{}: the header promises {} bytes of data, but the whole file has {}", name_, expected,
           bytes_.size());
    }
  }

  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    const std::size_t columns = shape.size() > 1 ? shape[1] : 1;
    const std::size_t place = column_major_ ? column * shape[0] + row : row * columns + column;
    return type_.read(&bytes_[data_start_ + place * type_.size]);
  }

  std::vector<Index> shape;

 private:
  /// What stands between `open` and `close` after `key` in the header, which is a Python dictionary.
  [[nodiscard]] std::string_view field(std::string_view key, char open, char close) const {
    const auto at_key = header_.find(key);
    const auto begin = at_key == std::string::npos ? at_key : header_.find(open, at_key + key.size());
    const auto end = begin == std::string::npos ? begin : header_.find(close, begin + 1);
    if (end == std::string::npos) fail("{}: the header lacks {}", name_, key);
    return std::string_view(header_).substr(begin + 1, end - begin - 1);
  }

  std::string name_;
  std::string bytes_;
  std::string header_;
  std::size_t data_start_ = 0;
  ElementType type_{};
  bool column_major_ = false;
};

template <class T>
void write_array(const std::filesystem::path& path, std::string_view code, const std::string& shape,
                 std::span<const T> values) {
  // Padded so that the data starts at byte 128; the format asks for a multiple of 64.
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", code, shape);
  std::string bytes = fmt::format("{}\x01{}{}{}{:117}\n", magic, '\0', char{118}, '\0', header);
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  write_file(path, bytes);
}

}  // namespace

Matrix read_npy_matrix(const std::filesystem::path& path) {
  const NpyFile file(path);
  if (file.shape.size() != 2)
    fail("{}: expected 2 dimensions (a row for each graph), got {}", path.string(), file.shape.size());
  return Matrix::NullaryExpr(file.shape[0], file.shape[1], [&](Eigen::Index row, Eigen::Index column) {
    return static_cast<float>(file.at(row, column));
  });
}

std::vector<Label> read_npy_integers(const std::filesystem::path& path) {
  const NpyFile file(path);
  if (file.shape.size() != 1 && (file.shape.size() != 2 || file.shape[1] != 1)) {
    fail("{}: expected a vector or a single column, one whole number for each graph", path.string());
  }
  std::vector<Label> values(file.shape[0]);
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double value = file.at(row, 0);
    if (value != std::floor(value) || std::abs(value) > std::numeric_limits<Label>::max()) {
      fail("{}: item {} is {}, but classes and folds are whole numbers of 32 bits", path.string(), row,
           value);
    }
    values[row] = static_cast<Label>(value);
  }
  return values;
}

void write_npy(const std::filesystem::path& path, const Matrix& matrix) {
  write_array(path, "<f4", fmt::format("{}, {}", matrix.rows(), matrix.cols()),
              std::span<const float>(matrix.data(), matrix.size()));
}

void write_npy(const std::filesystem::path& path, std::span<const Label> values) {
  write_array(path, "<i4", fmt::format("{},", values.size()), values);
}

}  // namespace grince
