#include "train/trainer.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/stopwatch.h"

namespace grince {

Trainer::Trainer(Method& method, std::vector<Index> graphs, const TrainOptions& options, at::Device device,
                 bool views_ahead)
    : method_(method),
      graphs_(std::move(graphs)),
      options_(options),
      device_(device),
      views_ahead_(views_ahead),
      adam_(method.state(), options.learning_rate),
      steps_per_epoch_(divide_up(count_of(graphs_), options.batch_size)),
      losses_(at::zeros({steps_per_epoch_}, at::TensorOptions(device).dtype(at::kFloat))) {}

void Trainer::run(const std::function<void()>& save) {
  Next next = ask_callbacks();
  while (next == Next::go_on && count_of(epochs_) < options_.epochs) {
    next = run_epoch();
    save();
  }
}

std::int64_t Trainer::steps_done() const { return std::ssize(epochs_) * steps_per_epoch_ + step_; }

Next Trainer::ask_callbacks() const {
  const Progress progress{
      .step = steps_done(), .steps = std::int64_t{options_.epochs} * steps_per_epoch_, .epochs = epochs_};
  Next next = Next::go_on;
  for (const Callback& callback : options_.callbacks) {
    if (callback(progress) == Next::stop) next = Next::stop;
  }
  return next;
}

std::unique_ptr<ViewFeed> Trainer::feed_for(Index epoch, Index first_step) const {
  std::vector<Index> order = graphs_;
  Random(options_.seed, "order").fork(epoch).shuffle(order);
  std::vector<std::vector<Index>> steps(steps_per_epoch_ - first_step);
  for (Index place = first_step * options_.batch_size; place < count_of(order); ++place) {
    steps[place / options_.batch_size - first_step].push_back(order[place]);
  }
  return std::make_unique<ViewFeed>(method_, std::move(steps), epoch, device_, views_ahead_);
}

/// Runs what is left of the epoch, or until a callback stops it. Only its end waits for the device.
Next Trainer::run_epoch() {
  const Stopwatch clock;
  const Index epoch = count_of(epochs_);
  const std::unique_ptr<ViewFeed> feed = next_feed_ ? std::move(next_feed_) : feed_for(epoch, step_);
  const bool look_ahead = method_.views_are_fixed() && epoch + 1 < options_.epochs;
  do {
    const ViewFeed::Step views = feed->next();
    if (look_ahead && !next_feed_ && feed->all_made()) next_feed_ = feed_for(epoch + 1, 0);
    const at::Tensor loss = method_.loss(views);
    adam_.step(loss);
    method_.after_step();
    losses_[step_++].copy_(loss.detach());
  } while (step_ < steps_per_epoch_ && ask_callbacks() == Next::go_on);
  check_finite();
  seconds_ += clock.seconds();
  if (step_ < steps_per_epoch_) return Next::stop;

  method_.after_epoch();
  epochs_.push_back(
      {.loss = losses_.mean(at::kDouble).item<double>(), .seconds = std::exchange(seconds_, 0)});
  step_ = 0;
  return ask_callbacks();
}

void Trainer::check_finite() const {
  std::vector<at::Tensor> values{losses_};
  for (const NamedTensors& state : {method_.state(), adam_.state()}) {
    for (const auto& [name, tensor] : state) values.push_back(tensor.detach().flatten());
  }
  if (at::cat(values).isfinite().all().item<bool>()) return;

  const at::Tensor bad_steps = losses_.isfinite().logical_not().nonzero();
  const bool in_loss = bad_steps.numel() > 0;
  const bool kept = !options_.checkpoint.empty() && !epochs_.empty();
  fail(
      "training diverged: {} at step {} of epoch {}. Lower lr or q, raise temperature, or standardise the "
      "attributes{}",
      in_loss ? "the loss is not finite" : "weights or gradients are not finite",
      in_loss ? bad_steps[0].item<std::int64_t>() + 1 : step_, epochs_.size() + 1,
      kept ? fmt::format(". The last good model is in {}", options_.checkpoint.string()) : "");
}

void Trainer::store(TensorFile& file) const {
  file.tensors.merge(method_.state());
  file.tensors.merge(adam_.state());
  file.tensors["trainer.step_losses"] = losses_;
  std::vector<double> losses;
  std::vector<double> seconds;
  for (const EpochRecord& epoch : epochs_) {
    losses.push_back(epoch.loss);
    seconds.push_back(epoch.seconds);
  }
  seconds.push_back(seconds_);
  file.add_values("trainer.epoch_losses", losses);
  file.add_values("trainer.epoch_seconds", seconds);
  file.add_values("trainer.step", std::vector{step_});
}

std::size_t Trainer::finished_epochs(const TensorFile& file) {
  return file.values<double>("trainer.epoch_losses").size();
}

void Trainer::restore(const TensorFile& file) {
  file.restore(method_.state());
  file.restore(adam_.state());
  file.restore({{"trainer.step_losses", losses_}});
  const auto losses = file.values<double>("trainer.epoch_losses");
  const auto seconds = file.values<double>("trainer.epoch_seconds");
  const auto step = file.values<Index>("trainer.step");
  if (seconds.size() != losses.size() + 1 || step.size() != 1 || step[0] < 0 || step[0] >= steps_per_epoch_) {
    fail("{}: the trainer's position is damaged", file.origin);
  }
  for (std::size_t epoch = 0; epoch < losses.size(); ++epoch)
    epochs_.push_back({losses[epoch], seconds[epoch]});
  seconds_ = seconds.back();
  step_ = step[0];
  if (steps_done() > std::int64_t{options_.epochs} * steps_per_epoch_) {
    fail("{}: cannot resume: it is already past epoch {}; raise epochs", file.origin, options_.epochs);
  }
}

}  // namespace grince
