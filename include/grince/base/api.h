#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

/// Marks what the shared library exports; everything else is hidden.
#define GRINCE_API __attribute__((visibility("default")))

namespace grince {

/// Counts and numbers graphs, nodes and edges, from 0.
using Index = std::int32_t;

/// A run that failed: a bad file, a full disk, a loss that is not finite. The message names the cause.
struct GRINCE_API Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A wrong call: an unknown option, or a value out of range.
struct GRINCE_API UsageError : Error {
  using Error::Error;
};

/// Receives a sentence for the user. The library itself never prints.
using Notify = std::function<void(const std::string&)>;

/// The release, such as "0.1.0".
GRINCE_API std::string_view version();

/// The release and a hash of the library's sources.
GRINCE_API std::string_view build_id();

}  // namespace grince
