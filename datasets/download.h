#pragma once

#include <string>

#include "grince/datasets/load.h"

namespace grince {

/// The body at `url`, whole, or an Error.
std::string download(const std::string& url, const LoadOptions& options);

}  // namespace grince
