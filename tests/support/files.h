#pragma once

#include <sys/types.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grince/base/files.h"

namespace grince::test {

using Catch::Matchers::ContainsSubstring;

/// File names and their contents.
using Files = std::map<std::string, std::string>;

/// A fresh folder, removed with its owner.
class Scratch {
 public:
  explicit Scratch(const Files& files = {});
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

  /// The names of all files below it.
  [[nodiscard]] std::vector<std::string> list() const;

 private:
  std::filesystem::path path_;
};

std::string zip(const Files& files);

/// A triangle and a path of two nodes in the TUDataset format, under the name TOY.
Files toy_files();

std::filesystem::path source_path(const std::string& relative);

/// The archive of a real data set in $GRINCE_DATA. Skips the test if it is not there.
std::string real_data(const std::string& name);

struct Outcome {
  int status;  ///< 128 + the signal, if one ended it
  std::string out;
  std::string err;
};

/// The command line, running. It can download from nowhere but a given --base-url.
class Program {
 public:
  explicit Program(const std::vector<std::string>& arguments);

  void signal(int number) const;
  Outcome wait();

 private:
  Scratch scratch_;
  pid_t process_ = 0;
};

inline Outcome run(const std::vector<std::string>& arguments) { return Program(arguments).wait(); }

}  // namespace grince::test
