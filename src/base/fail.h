#pragma once

#include <fmt/format.h>

#include <utility>

#include "grince/base/api.h"

namespace grince {

template <class Exception = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Exception(fmt::format(message, std::forward<Args>(args)...));
}

/// Throws a UsageError unless `condition` holds.
template <class... Args>
void require(bool condition, fmt::format_string<Args...> message, Args&&... args) {
  if (!condition) fail<UsageError>(message, std::forward<Args>(args)...);
}

inline void tell(const Notify& notify, const std::string& message) {
  if (notify) notify(message);
}

}  // namespace grince
