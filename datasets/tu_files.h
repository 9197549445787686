#pragma once

#include <filesystem>
#include <string>

#include "datasets/number_table.h"

namespace grince {

/// The files of one TUDataset. One that is absent has no name.
struct TuFiles {
  std::string name;  ///< the files' common prefix, whatever their folder or archive is called
  TextFile edges;
  TextFile graph_indicator;
  TextFile graph_labels;
  TextFile graph_attributes;
  TextFile node_labels;
  TextFile node_attributes;
  TextFile edge_labels;
  TextFile edge_attributes;
};

bool holds_tu_files(const std::filesystem::path& folder);

/// From a folder, an archive, or one file of the set.
TuFiles read_tu_files(const std::filesystem::path& path);

/// Unpacks in memory. `origin` names the archive in errors.
TuFiles read_tu_archive(std::string_view bytes, const std::string& origin);

}  // namespace grince
