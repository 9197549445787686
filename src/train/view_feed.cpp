#include "train/view_feed.h"

#include "base/parallel.h"
#include "nn/device.h"

namespace grince {

ViewFeed::ViewFeed(const Method& method, std::vector<std::vector<Index>> steps, Index epoch,
                   at::Device device, bool ahead)
    : method_(method),
      steps_(std::move(steps)),
      epoch_(epoch),
      stream_(current_stream(device)),
      ahead_(ahead),
      threads_(std::max(thread_count() - (ahead ? 1 : 0), 1)) {  // a core stays free to launch kernels
  order_more();
}

ViewFeed::Step ViewFeed::next() {
  if (ready_.empty()) {
    ready_ = coming_.get();
    std::ranges::reverse(ready_);
    order_more();
  }
  Step step = std::move(ready_.back());
  ready_.pop_back();
  return step;
}

void ViewFeed::order_more() {
  const auto steps = std::span(steps_).subspan(ordered_, std::min(threads_, count_of(steps_) - ordered_));
  if (steps.empty()) return;
  ordered_ += count_of(steps);
  coming_ = std::async(ahead_ ? std::launch::async : std::launch::deferred, [this, steps] {
    if (ahead_) {
      threads_in_use();  // LibTorch sets a new thread's count on first use, which would undo the next line
      omp_set_num_threads(threads_);
    }
    return make(steps);
  });
}

std::vector<ViewFeed::Step> ViewFeed::make(std::span<const std::vector<Index>> steps) const {
  const Index count = count_of(steps);
  const Index views = method_.view_count();
  std::vector<std::vector<Batch>> batches(count, std::vector<Batch>(views));
  parallel_for(count * views, [&](Index task) {
    const Index view = views - 1 - task / count;  // the disturbed views take longer, so they start first
    batches[task % count][view] = method_.make_view(steps[task % count], epoch_, view);
  });
  std::vector<Step> placed(count);
  parallel_for(count, [&](Index step) {
    const c10::StreamGuard guard(stream_);
    placed[step] = ops::place(std::move(batches[step]), stream_.device());
  });
  return placed;
}

}  // namespace grince
