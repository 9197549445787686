#include <algorithm>
#include <cstdio>

#include "base/option_table.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "grince/nn/runtime.h"

namespace grince::cli {
namespace {

std::string overview(std::span<const Command> commands) {
  std::string text = "grince: graph contrastive learning\n\n";
  for (const Command& command : commands)
    text += fmt::format("  grince {:<38}{}\n", command.name + " " + command.usage, command.summary);
  return text + "\nDATA is a TUDataset name, folder or archive, or \"demo\". See grince COMMAND --help.\n";
}

void run(std::span<const std::string> words) {
  const std::vector commands{info_command(), benchmark_command(), train_command(), embed_command(),
                             evaluate_command()};
  const auto asks_for_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  require(!words.empty(), "name a command\n\n{}", overview(commands));
  if (words[0] == "help" || asks_for_help(words[0])) return fmt::print("{}", overview(commands));
  if (words[0] == "--version") return fmt::print("grince {}\n", build_id());

  const Command& command = find_named(commands, "command", words[0]);
  if (std::ranges::any_of(words, asks_for_help)) return fmt::print("{}", help_of(command));
  const Call call = parse_call(command, commands, words.subspan(1));
  use_threads(call.settings.contains("threads") ? parse_value<int>("threads", call.text("threads"))
                                                : threads_in_use());
  command.run(call);
}

}  // namespace
}  // namespace grince::cli

int main(int argc, char** argv) {
  try {
    grince::cli::run(std::vector<std::string>(argv + 1, argv + argc));
    if (std::fflush(stdout) != 0) throw grince::Error("cannot write to standard output");
    return 0;
  } catch (const std::exception& error) {
    grince::cli::ProgressLine::clear();
    const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::fprintf(stderr, "error: %s\n",
                 out_of_memory ? "out of memory; lower batch-size, hidden or memory-mb" : error.what());
    return dynamic_cast<const grince::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
