#include "grince/nn/runtime.h"

#include <ATen/Parallel.h>

#include "base/option_table.h"
#include "ops/cuda/device.h"

namespace grince {

int threads_in_use() { return at::get_num_threads(); }

void use_threads(int count) {
  Range{1, 1024}.check("threads", count);
  at::set_num_threads(count);
}

std::string resolve_device(std::string_view name) {
  if (name == "cpu") return "cpu";
  if (name == "auto") return cuda::device_count() > 0 ? "cuda:0" : "cpu";
  constexpr std::string_view numbered = "cuda:";
  if (name != "cuda" && !name.starts_with(numbered)) fail_unknown("device", name, {"auto", "cpu", "cuda"});
  const auto index =
      name == "cuda" ? 0 : parse_value<unsigned>("the N of cuda:N", name.substr(numbered.size()));

  if (!cuda::is_built())
    fail("device '{}': this build has no CUDA; build with ./run --cuda, or use the device 'cpu'", name);
  const auto count = static_cast<unsigned>(cuda::device_count());
  if (count == 0)
    fail("device '{}': no GPU was found; check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the device 'cpu'",
         name);
  if (index >= count) fail("device '{}': the GPUs here are cuda:0 to cuda:{}", name, count - 1);
  return fmt::format("cuda:{}", index);
}

}  // namespace grince
