#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "grince/base/matrix.h"
#include "grince/graph/graph.h"

namespace grince {

/// Reads a two-dimensional NumPy array of any real or integer type, in either order.
GRINCE_API Matrix read_npy_matrix(const std::filesystem::path& path);

/// Reads a NumPy vector, or a single column, of whole numbers.
GRINCE_API std::vector<Label> read_npy_integers(const std::filesystem::path& path);

/// Writes float32.
GRINCE_API void write_npy(const std::filesystem::path& path, const Matrix& matrix);

/// Writes int32.
GRINCE_API void write_npy(const std::filesystem::path& path, std::span<const Label> values);

}  // namespace grince
