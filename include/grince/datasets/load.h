#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "grince/base/settings.h"
#include "grince/graph/dataset.h"

namespace grince {

struct LoadOptions {
  bool download = false;  ///< fetch a name that is not found on this machine

  /// Where names are looked up first. Empty: `$GRINCE_DATA`.
  std::filesystem::path data_folder = {};
  /// Where downloads are kept. Empty: `$GRINCE_CACHE`, else `grince/datasets` in the user's cache folder.
  std::filesystem::path cache_folder = {};
  /// The address that holds `NAME.zip`. Empty: `$GRINCE_URL`, else the TUDataset site.
  std::string base_url = {};

  /// Called during a download; `total` is 0 while it is unknown.
  std::function<void(std::int64_t received, std::int64_t total)> on_download = {};
};

/// Loads a folder or an archive in the TUDataset format, a TUDataset name such as "NCI1", or the built-in
/// synthetic set "demo" (which takes options: "demo:graphs=5000,nodes=100").
GRINCE_API Dataset load_dataset(const std::string& source, const LoadOptions& options = {});

/// Reads the TUDataset format (Morris et al., 2020) from a folder, an archive, or the path of one of its
/// files.
GRINCE_API Dataset read_tudataset(const std::filesystem::path& path);

}  // namespace grince
