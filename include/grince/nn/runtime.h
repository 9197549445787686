#pragma once

#include <string>
#include <string_view>

#include "grince/base/api.h"

namespace grince {

/// The threads of the one pool that grince shares with LibTorch.
GRINCE_API int threads_in_use();

/// Sets them for the whole program, as `at::set_num_threads` does. The library never calls this itself.
GRINCE_API void use_threads(int count);

/// The device that "auto", "cpu", "cuda" or "cuda:N" stands for here, or an error that says why there is
/// none.
GRINCE_API std::string resolve_device(std::string_view name);

}  // namespace grince
