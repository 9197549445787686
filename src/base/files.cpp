#include "grince/base/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "base/fail.h"

namespace grince {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail_with_errno(const fs::path& path, std::string_view action) {
  fail("{}: cannot {}: {}", path.string(), action, std::generic_category().message(errno));
}

/// A new file beside `target`, removed again unless it is committed.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : target_(target), path_(fmt::format("{}.{:08x}.part", target.string(), std::random_device()())) {
    if (fs::exists(target) && !fs::is_regular_file(target)) {
      fail("{}: cannot write: it is a folder or a device, not a file", target.string());
    }
    file_.reset(std::fopen(path_.c_str(), "wbx"));
    if (!file_) fail_with_errno(target_, "write");
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { std::remove(path_.c_str()); }

  void commit(std::string_view bytes) {
    const bool done = std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() &&
                      std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0 &&
                      std::rename(path_.c_str(), target_.c_str()) == 0;
    if (!done) fail_with_errno(target_, "write");
  }

 private:
  fs::path target_;
  fs::path path_;
  File file_;
};

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail_with_errno(path, "read");
  if (!fs::is_regular_file(path)) fail("{}: cannot read: it is not a file", path.string());
  std::string bytes(fs::file_size(path), '\0');
  if (std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) fail_with_errno(path, "read");
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) { Draft(path).commit(bytes); }

void require_writable(const fs::path& path) { const Draft probe(path); }

}  // namespace grince
