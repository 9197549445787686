#pragma once

#include "datasets/tu_files.h"
#include "grince/graph/dataset.h"

namespace grince {

Dataset parse_tudataset(const TuFiles& files);

}  // namespace grince
