#include "datasets/tu_files.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <locale>
#include <map>
#include <memory>
#include <optional>

#include "grince/base/files.h"

namespace grince {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t max_unpacked_bytes = std::int64_t{4} << 30;
constexpr int max_folder_depth = 2;  // reaches PyG's ROOT/NAME/raw

struct Part {
  std::string_view suffix;
  TextFile TuFiles::* file;
};

constexpr std::array<Part, 8> parts{{
    {"_A.txt", &TuFiles::edges},
    {"_graph_indicator.txt", &TuFiles::graph_indicator},
    {"_graph_labels.txt", &TuFiles::graph_labels},
    {"_graph_attributes.txt", &TuFiles::graph_attributes},
    {"_node_labels.txt", &TuFiles::node_labels},
    {"_node_attributes.txt", &TuFiles::node_attributes},
    {"_edge_labels.txt", &TuFiles::edge_labels},
    {"_edge_attributes.txt", &TuFiles::edge_attributes},
}};

const Part* part_of(const fs::path& path) {
  const std::string name = path.filename().string();
  if (name.starts_with("._")) return nullptr;  // macOS resource forks
  const auto* found =
      std::ranges::find_if(parts, [&](const Part& part) { return name.ends_with(part.suffix); });
  return found != parts.end() ? found : nullptr;
}

std::string prefix_of(const fs::path& file) {
  const std::string name = file.filename().string();
  return name.substr(0, name.size() - part_of(file)->suffix.size());
}

/// The same for all files of one data set.
std::string set_of(const fs::path& file) {
  std::string prefix = prefix_of(file);
  for (char& letter : prefix) letter = std::tolower(letter, std::locale::classic());
  return (file.parent_path() / (prefix + "_")).lexically_normal().string();
}

/// Files sorted into data sets.
class Candidates {
 public:
  /// The place for the file at `path`, named but empty; null if it is no part of a data set.
  TextFile* admit(const fs::path& path) {
    const Part* part = part_of(path);
    if (part == nullptr) return nullptr;
    TuFiles& files = sets_[set_of(path)];
    if (part->file == &TuFiles::edges || files.name.empty()) files.name = prefix_of(path);
    files.*part->file = {.name = path.lexically_normal().string(), .text = {}};
    return &(files.*part->file);
  }

  /// The one data set that has a graph indicator and edges.
  TuFiles only(const std::string& origin) && {
    if (sets_.empty())
      fail("{}: no TUDataset files (NAME_A.txt, NAME_graph_indicator.txt) are in it", origin);
    std::vector<std::string> complete;
    TuFiles* found = nullptr;
    for (auto& [set, files] : sets_) {
      if (files.edges.name.empty() || files.graph_indicator.name.empty()) continue;
      complete.push_back(files.edges.name);
      found = &files;
    }
    if (complete.size() > 1) {
      fail("{}: it holds several data sets; name one by its unpacked file: {}", origin,
           fmt::join(complete, ", "));
    }
    if (found == nullptr) {
      const TuFiles& files = sets_.begin()->second;
      fail("{}: {}{} is missing", origin, files.name, parts[files.edges.name.empty() ? 0 : 1].suffix);
    }
    return std::move(*found);
  }

  [[nodiscard]] bool empty() const { return sets_.empty(); }

 private:
  std::map<std::string, TuFiles> sets_;
};

/// The files of the shallowest level that has any.
Candidates search(const fs::path& folder) {
  Candidates candidates;
  std::vector<fs::path> level{folder};
  for (int depth = 0; depth <= max_folder_depth && candidates.empty(); ++depth) {
    std::vector<fs::path> below;
    for (const fs::path& parent : level) {
      for (const auto& entry :
           fs::directory_iterator(parent, fs::directory_options::skip_permission_denied)) {
        if (entry.is_directory()) {
          below.push_back(entry.path());
        } else {
          candidates.admit(entry.path());
        }
      }
    }
    level = std::move(below);
  }
  return candidates;
}

Candidates siblings(const fs::path& file) {
  Candidates candidates;
  for (const auto& entry : fs::directory_iterator(file.parent_path() / ".")) {
    if (part_of(entry) != nullptr && set_of(entry) == set_of(file)) candidates.admit(entry);
  }
  return candidates;
}

}  // namespace

bool holds_tu_files(const fs::path& folder) { return !search(folder).empty(); }

TuFiles read_tu_files(const fs::path& path) {
  const bool is_folder = fs::is_directory(path);
  if (!is_folder && part_of(path) == nullptr) return read_tu_archive(read_file(path), path.string());
  TuFiles files = (is_folder ? search(path) : siblings(path)).only(path.string());
  for (const Part& part : parts) {
    if (TextFile& file = files.*part.file; !file.name.empty()) file.text = read_file(file.name);
  }
  return files;
}

TuFiles read_tu_archive(std::string_view bytes, const std::string& origin) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(), archive_read_free);
  const auto check = [&](la_ssize_t status, la_ssize_t least_good) {
    if (status >= least_good) return status;
    const char* cause = archive_error_string(reader.get());
    fail("{}: not a readable zip or tar archive ({}); give an archive or the folder of a TUDataset", origin,
         cause != nullptr ? cause : "damaged");
  };
  archive_read_support_filter_all(reader.get());
  archive_read_support_format_zip(reader.get());
  archive_read_support_format_tar(reader.get());
  check(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()), ARCHIVE_OK);

  Candidates candidates;
  std::int64_t unpacked = 0;
  const auto require_room = [&](std::int64_t more) {
    if (more > max_unpacked_bytes - unpacked) fail("{}: it unpacks to more than the limit of 4 GiB", origin);
  };
  std::vector<char> buffer(1 << 16);
  archive_entry* entry = nullptr;
  while (check(archive_read_next_header(reader.get(), &entry), ARCHIVE_WARN) != ARCHIVE_EOF) {
    const char* path = archive_entry_pathname(entry);
    TextFile* file = path != nullptr ? candidates.admit(path) : nullptr;
    if (file == nullptr) continue;
    file->name = fmt::format("{}/{}", origin, file->name);
    require_room(archive_entry_size(entry));
    file->text.reserve(std::max<std::int64_t>(archive_entry_size(entry), 0));
    while (const auto size = check(archive_read_data(reader.get(), buffer.data(), buffer.size()), 0)) {
      require_room(size);
      unpacked += size;
      file->text.append(buffer.data(), size);
    }
  }
  return std::move(candidates).only(origin);
}

}  // namespace grince
