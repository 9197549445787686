#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "grince/train/pretrain.h"
#include "train/adam.h"
#include "train/view_feed.h"

namespace grince {

/// The one training loop. Shuffles and views are keyed by epoch and graph, so its position and the tensors
/// are all that a run needs to go on.
class Trainer {
 public:
  /// `method` and `options` must outlive it. For `views_ahead` see ViewFeed.
  Trainer(Method& method, std::vector<Index> graphs, const TrainOptions& options, at::Device device,
          bool views_ahead);

  /// Trains until the last epoch ends or a callback stops it. Calls `save` after each epoch and on a stop,
  /// and only while all is finite.
  void run(const std::function<void()>& save);

  void store(TensorFile& file) const;
  void restore(const TensorFile& file);
  static std::size_t finished_epochs(const TensorFile& file);

 private:
  [[nodiscard]] std::int64_t steps_done() const;
  [[nodiscard]] Next ask_callbacks() const;
  [[nodiscard]] std::unique_ptr<ViewFeed> feed_for(Index epoch, Index first_step) const;
  Next run_epoch();
  void check_finite() const;

  Method& method_;
  std::vector<Index> graphs_;
  const TrainOptions& options_;
  at::Device device_;
  bool views_ahead_;
  std::unique_ptr<ViewFeed> next_feed_;  // of the coming epoch, if it has begun
  Adam adam_;
  Index steps_per_epoch_;

  std::vector<EpochRecord> epochs_;
  Index step_ = 0;  // these three are of the unfinished epoch
  double seconds_ = 0;
  at::Tensor losses_;  // on the device, so that no step waits to read one
};

}  // namespace grince
