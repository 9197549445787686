#include "support/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace grince::test {

namespace fs = std::filesystem;

Scratch::Scratch(const Files& files) {
  std::string pattern = fs::temp_directory_path() / "grince-test-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
  for (const auto& [name, contents] : files) {
    fs::create_directories((path_ / name).parent_path());
    write_file(path_ / name, contents);
  }
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<std::string> Scratch::list() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(path_)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(path_));
  }
  std::ranges::sort(names);
  return names;
}

std::string zip(const Files& files) {
  std::string bytes(1 << 20, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, contents] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(contents));
    archive_write_header(writer, entry);
    archive_write_data(writer, contents.data(), contents.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

Files toy_files() {
  return {{"TOY_A.txt", "1, 2\n2, 1\n2, 3\n3, 2\n1, 3\n3, 1\n4, 5\n5, 4\n"},
          {"TOY_graph_indicator.txt", "1\n1\n1\n2\n2\n"},
          {"TOY_graph_labels.txt", "-1\n1\n"},
          {"TOY_node_labels.txt", "6\n6\n8\n7\n6\n"},
          {"TOY_node_attributes.txt", "0.5, -0.5\n0.000877, 2\n3, 4\n5, 6\n7, 8\n"},
          {"TOY_edge_labels.txt", "1\n1\n2\n2\n3\n3\n4\n4\n"}};
}

fs::path source_path(const std::string& relative) { return fs::path(GRINCE_SOURCE_DIR) / relative; }

std::string real_data(const std::string& name) {
  const char* folder = std::getenv("GRINCE_DATA");
  const fs::path path = fs::path(folder != nullptr ? folder : "") / (name + ".zip");
  if (!fs::exists(path)) SKIP("GRINCE_DATA does not hold " << name << ".zip");
  return path;
}

Program::Program(const std::vector<std::string>& arguments) {
  std::vector<std::string> words{"env", "GRINCE_URL=file:///nowhere", "GRINCE_CACHE=" + scratch_ / "cache",
                                 GRINCE_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const std::string out = scratch_ / "out";
  const std::string err = scratch_ / "err";
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&process_, "env", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(error == 0);
}

void Program::signal(int number) const { kill(process_, number); }

Outcome Program::wait() {
  int status = 0;
  waitpid(process_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(scratch_ / "out"),
          read_file(scratch_ / "err")};
}

}  // namespace grince::test
