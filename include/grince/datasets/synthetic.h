#pragma once

#include <cstdint>

#include "grince/base/settings.h"
#include "grince/graph/dataset.h"

namespace grince {

struct MotifOptions {
  Index graphs = 900;
  Index nodes = 30;     ///< mean size of the background; sizes vary by a third either way
  double degree = 2.4;  ///< mean degree of the background, as far as there is room
  std::uint64_t seed = 0;
};

/// Synthetic graphs: a connected random background with copies of one motif attached. The class says which
/// motif: a house, a wheel of four, or a pair of triangles. Node labels are noise.
GRINCE_API Dataset planted_motifs(const MotifOptions& options = {});

GRINCE_API MotifOptions configure(const MotifOptions& options, const Settings& settings);

}  // namespace grince
