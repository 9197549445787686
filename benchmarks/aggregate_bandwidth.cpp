// The bandwidth of `aggregate` on one large batch, beside that of a plain copy on the same device.
//   aggregate_bandwidth [DEVICE [DATA]]

#include <ATen/ops/ones.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/stopwatch.h"
#include "grince/datasets/load.h"
#include "grince/nn/runtime.h"
#include "ops/aggregate.h"

namespace {

using namespace grince;

/// Gigabytes a second: the lowest, the median and the highest of several trials.
std::array<double, 3> rates(double bytes, const auto& operation) {
  constexpr int calls = 10;
  std::array<double, 7> trials{};
  operation()[0][0].item();
  for (double& rate : trials) {
    const Stopwatch clock;
    for (int call = 1; call < calls; ++call) operation();
    operation()[0][0].item();  // waits for the device
    rate = bytes * calls / clock.seconds() / 1e9;
  }
  std::ranges::sort(trials);
  return {trials.front(), trials[trials.size() / 2], trials.back()};
}

}  // namespace

int main(int argc, char** argv) {
  const at::Device device(resolve_device(argc > 1 ? argv[1] : "auto"));
  const Dataset data = load_dataset(argc > 2 ? argv[2] : "demo:graphs=25000");
  const Vocabulary vocabulary = Vocabulary::fit(data, {.attributes = false});
  BatchBuilder builder(vocabulary);
  for (const Index graph : data.usable()) builder.add(data[graph]);
  const ops::DeviceLevel level = ops::place({std::move(builder).finish({})}, device).front().level(0);

  fmt::print("{} on {}: {} nodes. GB/s, counting each array once.\n\n", data.name(), device.str(),
             level.self.forward.rows);
  fmt::print("| operation | width | aggregate | copy | share |\n|---|---|---|---|---|\n");
  for (const auto& [name, matrix] :
       {std::pair("messages", level.neighbours), std::pair("readout", level.pool)}) {
    for (const std::int64_t width : {32, 33, 128, 300}) {
      const ops::CsrView& shape = matrix.forward;
      const at::Tensor x = at::ones({shape.column_count, width}, at::TensorOptions(device).dtype(at::kFloat));
      const double values =
          (shape.rows + 1.0) + 2.0 * shape.entries + double(width) * (shape.rows + shape.column_count);
      const auto ours =
          rates(sizeof(float) * values, [&, operand = matrix] { return ops::aggregate(operand, x); });
      const auto copy = rates(2.0 * double(x.nbytes()), [&] { return x.clone(); });
      fmt::print("| {} | {} | {:.0f} ({:.0f}-{:.0f}) | {:.0f} ({:.0f}-{:.0f}) | {:.0f}% |\n", name, width,
                 ours[1], ours[0], ours[2], copy[1], copy[0], copy[2], 100 * ours[1] / copy[1]);
    }
  }
}
