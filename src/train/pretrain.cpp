#include "grince/train/pretrain.h"

#include <fmt/ranges.h>
#include <torch/version.h>

#include "base/parallel.h"
#include "grince/base/files.h"
#include "nn/device.h"
#include "train/contrast.h"
#include "train/options.h"
#include "train/trainer.h"

namespace grince {
namespace {

/// What must be the same for a run to go on from a checkpoint.
Settings run_identity(const Dataset& data, const TrainOptions& options) {
  Settings identity = describe(options);
  identity.erase("epochs");
  identity["the data's hash"] = fmt::format("{:016x}", data.hash());
  identity["the build"] = fmt::format("{} with LibTorch {}", build_id(), TORCH_VERSION);
  return identity;
}

void require_same_run(const TensorFile& checkpoint, Settings identity) {
  Settings stored = checkpoint.section("run.");
  if (stored.empty()) fail("{}: cannot resume: it is not a checkpoint", checkpoint.origin);
  for (const auto& [name, value] : stored) identity.try_emplace(name, "unset");
  std::vector<std::string> differences;
  for (const auto& [name, value] : identity) {
    const std::string& before = stored.try_emplace(name, "unset").first->second;
    if (before != value) differences.push_back(fmt::format("{} was {} and is now {}", name, before, value));
  }
  if (!differences.empty()) fail("{}: cannot resume: {}", checkpoint.origin, fmt::join(differences, "; "));
}

/// A new run must not replace the checkpoint of one that was broken off: its user may only have forgotten to
/// resume.
void set_aside_if_unfinished(const std::filesystem::path& path, const Notify& notify) {
  const TensorFile old = TensorFile::read(path);
  if (std::to_string(Trainer::finished_epochs(old)) == old.text("option.epochs")) return;
  std::filesystem::path kept;
  for (int copy = 1; kept.empty() || std::filesystem::exists(kept); ++copy)
    kept = fmt::format("{}.{}", path.string(), copy);
  std::filesystem::rename(path, kept);
  tell(
      notify,
      fmt::format("{} held an unfinished run, and is now {}; to go on with that run, move it back and resume",
                  path.string(), kept.string()));
}

void train(const Dataset& data, const Model::State& model, const TrainOptions& options, at::Device device) {
  const c10::AutoGradMode gradients(true);
  Contrast method(data, model, options, device);
  Trainer trainer(method, data.usable(), options, device, /*views_ahead=*/!device.is_cpu());
  if (options.checkpoint.empty()) return trainer.run([] {});

  require_writable(options.checkpoint);
  const Settings identity = run_identity(data, options);
  if (options.resume && std::filesystem::exists(options.checkpoint)) {
    const TensorFile checkpoint = TensorFile::read(options.checkpoint);
    require_same_run(checkpoint, identity);
    trainer.restore(checkpoint);
  } else if (std::filesystem::exists(options.checkpoint)) {
    set_aside_if_unfinished(options.checkpoint, options.on_warning);
  } else if (options.resume) {
    tell(options.on_warning, fmt::format("{} does not exist, so training starts from the beginning",
                                         options.checkpoint.string()));
  }
  trainer.run([&] {
    TensorFile checkpoint = model.to_file();
    checkpoint.add_section("run.", identity);
    trainer.store(checkpoint);
    checkpoint.write(options.checkpoint);
  });
}

/// Sets batch norm's running statistics to their mean over one shuffled pass, weighted by nodes.
void calibrate(const Dataset& data, const Model::State& model, const TrainOptions& options,
               at::Device device) {
  const c10::NoGradGuard no_gradients;
  std::vector<Index> order = data.usable();
  Random(options.seed, "calibration").shuffle(order);
  ops::Workspace workspace;
  double nodes = 0;
  const Index steps = divide_up(count_of(order), options.batch_size);
  for (Index first = 0; first < steps; first += thread_count()) {
    std::vector<Batch> batches(std::min(thread_count(), steps - first));
    parallel_for(count_of(batches), [&](Index i) {
      BatchBuilder builder(model.vocabulary);
      for (Index place = first + i; place < count_of(order); place += steps) builder.add(data[order[place]]);
      batches[i] = std::move(builder).finish(model.encoder->batch_options(/*for_training=*/false));
    });
    for (const ops::DeviceBatch& batch : ops::place(std::move(batches), device)) {
      nodes += batch.node_count;
      model.encoder->forward(batch, {.momentum = batch.node_count / nodes}, workspace);
    }
  }
  for (const at::Tensor& statistics : model.encoder->buffers()) {
    if (!statistics.isfinite().all().item<bool>())
      fail("batch norm's statistics are not finite; standardise the attributes");
  }
}

}  // namespace

Callback record_epochs(std::vector<EpochRecord>& epochs) {
  return [&epochs](const Progress& progress) {
    if (epochs.size() != progress.epochs.size())
      epochs.assign(progress.epochs.begin(), progress.epochs.end());
    return Next::go_on;
  };
}

Model pretrain(const Dataset& data, const TrainOptions& options) {
  train_option_table().check(options);
  require(!options.resume || !options.checkpoint.empty(), "resume needs a checkpoint path");
  if (data.usable().size() < 2)
    fail("contrast needs at least 2 graphs with nodes, got {}", data.usable().size());
  warn_of_ignored_features(data, options.encoder.features, options.on_warning);

  Model::State model(data.name(), describe(options), Vocabulary::fit(data, options.encoder.features),
                     Random(options.seed, "encoder"));
  on_device(options.device, "lower batch-size, hidden or layers", [&](at::Device device) {
    model.encoder->to(device);
    train(data, model, options, device);
    if (options.calibrate) calibrate(data, model, options, device);
    model.fit_scaling(data);
    model.encoder->to(at::kCPU);
  });
  return Model(std::make_shared<const Model::State>(std::move(model)));
}

}  // namespace grince
