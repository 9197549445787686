#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "grince/base/api.h"

namespace grince {

GRINCE_API std::string read_file(const std::filesystem::path& path);

/// Writes atomically: whatever happens, `path` holds either its old contents or all of `bytes`.
GRINCE_API void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws now what `write_file` would throw after the work is done.
GRINCE_API void require_writable(const std::filesystem::path& path);

}  // namespace grince
