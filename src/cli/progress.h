#pragma once

#include <string>

#include "base/stopwatch.h"
#include "grince/train/pretrain.h"

namespace grince::cli {

/// Progress on stderr: a bar in a terminal, and a plain line now and then in a log.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// `share` is in [0, 1].
  void show(const std::string& title, double share, const std::string& detail);

  /// Makes room for other output.
  static void clear();

 private:
  std::string title_;
  Stopwatch since_shown_;
};

/// The first Ctrl-C or termination request stops training after its step; the second ends the program at
/// once.
Callback stop_on_signal();

/// Shows a training run's epoch, loss and time left under `title`. Both must outlive the callback.
Callback show_training(ProgressLine& line, const std::string& title);

}  // namespace grince::cli
