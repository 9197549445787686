#pragma once

#include <c10/core/Stream.h>

#include <future>
#include <vector>

#include "train/method.h"

namespace grince {

/// The views of one epoch, step by step, on the device. They are made several steps at a time on all threads.
class ViewFeed {
 public:
  using Step = std::vector<ops::DeviceBatch>;

  /// `steps` are the graphs of each step. With `ahead`, the next views are made while the caller trains on
  /// the last. That suits a GPU; on the CPU, training needs the same cores.
  ViewFeed(const Method& method, std::vector<std::vector<Index>> steps, Index epoch, at::Device device,
           bool ahead);
  ViewFeed(const ViewFeed&) = delete;
  ViewFeed& operator=(const ViewFeed&) = delete;

  /// Once for each step.
  Step next();

  /// Whether the threads have no more to do for this epoch.
  [[nodiscard]] bool all_made() const { return !coming_.valid(); }

 private:
  [[nodiscard]] std::vector<Step> make(std::span<const std::vector<Index>> steps) const;
  void order_more();

  const Method& method_;
  std::vector<std::vector<Index>> steps_;
  Index epoch_;
  c10::Stream stream_;
  bool ahead_;
  int threads_;
  Index ordered_ = 0;
  std::vector<Step> ready_;                // the next step last
  std::future<std::vector<Step>> coming_;  // last, so that its destructor waits while all else still stands
};

}  // namespace grince
