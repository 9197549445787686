#pragma once

#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <c10/util/Exception.h>

#include "base/fail.h"
#include "grince/nn/runtime.h"

namespace grince {

/// The calling thread's stream. Threads that work for it take this one too, so that all work stays in order.
inline c10::Stream current_stream(c10::Device device) {
  return c10::impl::VirtualGuardImpl(device.type()).getStream(device);
}

/// Returns `work(device)` for the device of that name. If its memory runs out, the error names the `remedy`.
auto on_device(std::string_view name, std::string_view remedy, const auto& work) {
  const c10::Device device(resolve_device(name));
  try {
    return work(device);
  } catch (const c10::Error& error) {
    // On a card that is full already, the driver or cuBLAS fails before LibTorch's allocator does.
    const std::string_view details = error.what_without_backtrace();
    const auto says = [&](std::string_view text) { return details.find(text) != std::string_view::npos; };
    if (dynamic_cast<const c10::OutOfMemoryError*>(&error) == nullptr && !says("out of memory") &&
        !says("ALLOC_FAILED"))
      throw;
    fail("{} ran out of memory; {}, or use the device 'cpu' ({})", device.str(), remedy,
         details.substr(0, details.find('\n')));
  }
}

}  // namespace grince
