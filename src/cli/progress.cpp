#include "cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace grince::cli {
namespace {

bool in_terminal() { return isatty(STDERR_FILENO) != 0; }

void draw_bar(const std::string& title, double share, const std::string& detail) {
  namespace option = indicators::option;
  constexpr std::size_t resolution = 1000;
  // The bar would end its line when full, and pad it to the width of stdout's terminal.
  std::ostringstream drawn;
  indicators::ProgressBar bar{option::BarWidth{20}, option::PrefixText{title + " "},
                              option::PostfixText{detail}, option::MaxProgress{resolution},
                              option::Stream{drawn}};
  bar.set_progress(static_cast<std::size_t>(share * resolution));
  const std::string line = drawn.str();
  constexpr std::string_view wrap_off = "\033[?7l";
  constexpr std::string_view wrap_on = "\033[?7h";
  ProgressLine::clear();
  std::cerr << wrap_off << line.substr(0, line.rfind(detail) + detail.size()) << wrap_on << std::flush;
}

}  // namespace

void ProgressLine::show(const std::string& title, double share, const std::string& detail) {
  if (title == title_ && since_shown_.seconds() < (in_terminal() ? (share < 1 ? 0.1 : 0) : 5)) return;
  title_ = title;
  since_shown_.lap();
  if (in_terminal()) return draw_bar(title, share, detail);
  fmt::print(stderr, "{}: {:.0f}% {}\n", title, 100 * share, detail);
}

void ProgressLine::clear() {
  if (in_terminal()) std::cerr << "\r\033[K" << std::flush;
}

Callback stop_on_signal() {
  static volatile std::sig_atomic_t interrupted = 0;
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int received) {
      interrupted = 1;
      std::signal(received, SIG_DFL);
    });
  }
  return [](const Progress& /*progress*/) { return interrupted != 0 ? Next::stop : Next::go_on; };
}

Callback show_training(ProgressLine& line, const std::string& title) {
  constexpr auto not_begun = std::numeric_limits<std::int64_t>::max();
  return [&line, &title, first_step = not_begun, clock = Stopwatch()](const Progress& progress) mutable {
    if (progress.step <= first_step) {
      first_step = progress.step;
      clock.lap();
    }
    std::string detail = fmt::format("epoch {}", progress.epochs.size());
    if (!progress.epochs.empty()) detail += fmt::format(", loss {:.4f}", progress.epochs.back().loss);
    if (progress.step > first_step) {
      const double left =
          clock.seconds() * double(progress.steps - progress.step) / double(progress.step - first_step);
      detail += fmt::format(", {:.0f} s left", left);
    }
    line.show(title, progress.steps > 0 ? double(progress.step) / double(progress.steps) : 1, detail);
    return Next::go_on;
  };
}

}  // namespace grince::cli
