#include "grince/datasets/load.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "datasets/download.h"
#include "datasets/tudataset.h"
#include "grince/base/files.h"
#include "grince/datasets/synthetic.h"

namespace grince {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view tudataset_site = "https://www.chrsmrrs.com/graphkerneldatasets";

/// `given`, else the environment variable, else `fallback`.
std::string first_set(const std::string& given, const char* variable, std::string_view fallback = "") {
  if (!given.empty()) return given;
  const char* value = std::getenv(variable);
  return std::string(value != nullptr && *value != 0 ? value : fallback);
}

fs::path cache_folder(const LoadOptions& options) {
  const fs::path user_cache = first_set("", "XDG_CACHE_HOME", first_set("", "HOME", ".") + "/.cache");
  return first_set(options.cache_folder, "GRINCE_CACHE", (user_cache / "grince" / "datasets").string());
}

/// Whether `source` can be a TUDataset name, which is then safe in a path and in an address.
bool is_name(std::string_view source) {
  return !source.empty() && std::ranges::all_of(source, [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '-' || letter == '_';
  });
}

Dataset load_demo(std::string_view arguments) {
  Settings settings;
  for (const std::string_view argument : split(arguments, ',')) {
    const auto sides = split(argument, '=');
    require(sides.size() == 2, "demo takes options such as demo:graphs=5000,nodes=100, got '{}'", argument);
    settings[std::string(sides[0])] = sides[1];
  }
  return planted_motifs(configure(MotifOptions{}, settings));
}

Dataset fetch(const std::string& name, const fs::path& cached, const LoadOptions& options) {
  std::string base = first_set(options.base_url, "GRINCE_URL", tudataset_site);
  if (base.ends_with('/')) base.pop_back();
  const std::string url = fmt::format("{}/{}.zip", base, name);
  const std::string remedy = fmt::format(
      "If the name is right (case matters), save {} as {}, or set GRINCE_DATA to a folder that holds it", url,
      cached.string());
  if (!options.download)
    fail("data set '{}' is not on this machine, and downloads are off. {}", name, remedy);

  try {
    fs::create_directories(cached.parent_path());
    require_writable(cached);
  } catch (const std::exception& error) {
    fail("the download cache is not writable; set GRINCE_CACHE to a folder that is ({})", error.what());
  }
  std::string bytes;
  try {
    bytes = download(url, options);
  } catch (const Error& error) {
    fail("data set '{}' is not on this machine, and the download failed: {}. {}", name, error.what(), remedy);
  }
  Dataset data = parse_tudataset(read_tu_archive(bytes, url));  // first, so that only sound files are cached
  write_file(cached, bytes);
  return data;
}

}  // namespace

Dataset load_dataset(const std::string& source, const LoadOptions& options) {
  if (source == "demo") return planted_motifs();
  if (source.starts_with("demo:")) return load_demo(std::string_view(source).substr(source.find(':') + 1));
  // A folder that has a set's name but none of its files, such as one of results, does not hide that set.
  const auto may_hold_data = [](const fs::path& path) {
    return fs::is_directory(path) ? holds_tu_files(path) : fs::exists(path);
  };
  if (is_name(source) ? may_hold_data(source) : fs::exists(source)) return read_tudataset(source);
  if (!is_name(source)) fail("{}: no such file or folder", source);

  const fs::path cache = cache_folder(options);
  for (const fs::path& folder : {fs::path(first_set(options.data_folder, "GRINCE_DATA")), cache}) {
    for (const fs::path& path : {folder / source, folder / (source + ".zip")}) {
      if (may_hold_data(path)) return read_tudataset(path);
    }
  }
  return fetch(source, cache / (source + ".zip"), options);
}

}  // namespace grince
