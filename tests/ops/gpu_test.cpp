#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include "grince/grince.h"
#include "ops/aggregate_problem.h"
#include "ops/cuda/device.h"
#include "ops/gin_problem.h"
// After the headers above, which settle whose CHECK it is.
#include <catch2/generators/catch_generators.hpp>

#include "support/files.h"

namespace grince::test {
namespace {

at::Device gpu() {
  if (cuda::device_count() == 0)
    SKIP((cuda::is_built() ? "this machine has no GPU" : "this build has no CUDA"));
  return {at::kCUDA, 0};
}

/// A GPU merges nodes in wide layers only, so these two widths take both paths.
TrainOptions short_run(Index hidden, const std::string& device) {
  return {.encoder = {.hidden = hidden, .standardise = false},
          .epochs = 2,
          .batch_size = 32,
          .learning_rate = 1e-4,
          .device = device};
}

const Dataset& graphs() {
  static const Dataset data = planted_motifs({.graphs = 97, .nodes = 60});
  return data;
}

float difference(const Matrix& one, const Matrix& other) { return (one - other).norm() / other.norm(); }

}  // namespace

TEST_CASE("on a GPU, aggregate and its gradients equal gathers and scatters", "[gpu]") {
  const at::TensorOptions options(gpu());
  check_aggregate(GENERATE(1, 2, 31, 32, 33, 300), options.dtype(GENERATE(at::kFloat, at::kDouble)));
}

TEST_CASE("on a GPU, the layers give the outputs, gradients and statistics of plain ATen calls on the CPU",
          "[gpu]") {
  const at::TensorOptions options(gpu());
  const Index width = GENERATE(31, 32, 300);
  const double merge_up_to = GENERATE(0.0, 0.5, 1.0);
  const at::ScalarType type = GENERATE(at::kFloat, at::kDouble);
  const GinProblem exact(width, 12, false, at::kDouble);
  const GinProblem problem(width, 12, false, options.dtype(type));
  check_agree(problem.results(problem.composed(problem.batch(merge_up_to), {})),
              exact.results(exact.plain({})), type == at::kFloat ? 5e-3 : 1e-9);
}

TEST_CASE("on a GPU, a short training run follows the CPU's, and either model embeds on either device",
          "[gpu]") {
  const std::string device = gpu().str();
  const Index hidden = GENERATE(32, 80);
  const auto train = [&](const std::string& on, std::vector<EpochRecord>& epochs) {
    TrainOptions options = short_run(hidden, on);
    options.callbacks = {record_epochs(epochs)};
    return pretrain(graphs(), options);
  };
  std::vector<EpochRecord> expected;
  std::vector<EpochRecord> epochs;
  const Model from_cpu = train("cpu", expected);
  const Model from_gpu = train(device, epochs);
  for (std::size_t epoch = 0; epoch < 2; ++epoch)
    CHECK(std::abs(epochs.at(epoch).loss - expected.at(epoch).loss) < 5e-3);
  const Matrix embeddings = from_cpu.embed(graphs(), {.device = "cpu"});
  CHECK(difference(from_cpu.embed(graphs(), {.device = device}), embeddings) < 1e-4);
  TrainOptions idle = short_run(hidden, "cpu");
  idle.epochs = 0;
  const float learned = difference(pretrain(graphs(), idle).embed(graphs(), {.device = "cpu"}), embeddings);
  CHECK(difference(from_gpu.embed(graphs(), {.device = "cpu"}), embeddings) <
        0.2 * learned);  // Adam magnifies rounding
}

TEST_CASE("on a GPU, a run repeats exactly: again, after a resume, and on a stream of the caller's",
          "[gpu]") {
  const at::Device device = gpu();
  TrainOptions options = short_run(GENERATE(32, 80), device.str());
  options.encoder.standardise = true;
  const auto embed = [&] { return pretrain(graphs(), options).embed(graphs(), {.device = device.str()}); };
  const Matrix expected = embed();
  CHECK(embed() == expected);
  {
    const c10::StreamGuard guard(c10::impl::VirtualGuardImpl(device.type()).getStreamFromGlobalPool(device));
    CHECK(embed() == expected);
  }

  const Scratch folder;
  options.checkpoint = folder / "checkpoint";
  options.callbacks = {
      [](const Progress& progress) { return progress.step == 5 ? Next::stop : Next::go_on; }};
  pretrain(graphs(), options);
  options.callbacks.clear();
  options.resume = true;
  CHECK(embed() == expected);
}

TEST_CASE("on a GPU, auto takes it, and running out of its memory is a clear error", "[gpu]") {
  const at::Device device = gpu();
  CHECK(resolve_device("auto") == device.str());
  CHECK_THROWS_WITH(resolve_device("cuda:99"), ContainsSubstring("the GPUs here are"));
  const CustomObjective greedy{"greedy", [](const at::Tensor& anchors, const at::Tensor& /*views*/) {
                                 return at::empty({std::int64_t{1} << 42}, anchors.options()).sum();
                               }};
  CHECK_THROWS_WITH(pretrain(graphs(), {.objective = greedy}),
                    ContainsSubstring("ran out of memory; lower batch-size"));
}

TEST_CASE("without a GPU, auto takes the CPU and says so, and cuda is a clear error") {
  if (cuda::device_count() > 0) SKIP("this machine has a GPU");
  const Scratch folder;
  const auto train = [&](const std::string& device) {
    return run({"train", "demo:graphs=9", "--out", folder / "model", "--device", device});
  };
  const Outcome refused = train("cuda");
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, ContainsSubstring(cuda::is_built() ? "no GPU was found" : "./run --cuda"));
  CHECK(folder.list().empty());
  CHECK_THAT(train("auto").err, ContainsSubstring("device: cpu"));
}

TEST_CASE("LibTorch's out-of-memory error becomes one that says what to change") {
  const CustomObjective greedy{"greedy",
                               [](const at::Tensor& /*anchors*/, const at::Tensor& /*views*/) -> at::Tensor {
                                 C10_THROW_ERROR(OutOfMemoryError, "Tried to allocate 9 GiB");
                               }};
  CHECK_THROWS_WITH(pretrain(graphs(), {.objective = greedy}),
                    ContainsSubstring("lower batch-size") && ContainsSubstring("9 GiB"));
}

}  // namespace grince::test
