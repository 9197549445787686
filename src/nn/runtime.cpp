#include "grince/nn/runtime.h"

#include <ATen/Parallel.h>

#include "base/option_table.h"

namespace grince {

int threads_in_use() { return at::get_num_threads(); }

void use_threads(int count) {
  Range{1, 1024}.check("threads", count);
  at::set_num_threads(count);
}

std::string resolve_device(std::string_view name) {
  if (name == "auto" || name == "cpu") return "cpu";
  if (name != "cuda" && !name.starts_with("cuda:")) fail_unknown("device", name, {"auto", "cpu", "cuda"});
  fail("device '{}': this build has no CUDA support; use the device 'cpu'", name);
}

}  // namespace grince
