#pragma once

#include "base/option_table.h"
#include "grince/eval/cross_validation.h"

namespace grince {

/// All but the seed, which a benchmark sets itself.
OptionTable<EvalOptions> protocol_option_table();

}  // namespace grince
