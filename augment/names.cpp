#include <array>

#include "base/option_table.h"
#include "grince/augment/augment.h"

namespace grince {
namespace {

Augmentation parse_step(std::string_view text) {
  const std::array built_in{
      Augmentation{"node-drop", drop_nodes},
      Augmentation{"edge-perturb", perturb_edges},
      Augmentation{"attribute-mask", mask_attributes},
      Augmentation{"subgraph", grow_subgraph},
  };
  const auto colon = text.find(':');
  const Augmentation named = find_named(built_in, "augmentation", trim(text.substr(0, colon)));
  return colon == std::string_view::npos ? named
                                         : named.at(parse_value<double>("rate", text.substr(colon + 1)));
}

}  // namespace

Augmentation parse_augmentation(std::string_view text) {
  std::vector<Augmentation> pool;
  for (const std::string_view choice : split(text, ',')) {
    std::vector<Augmentation> steps;
    for (const std::string_view step : split(choice, '+')) steps.push_back(parse_step(step));
    pool.push_back(sequence(std::move(steps)));
  }
  return random_choice(std::move(pool));
}

Augmentation standard_augmentation() {
  return parse_augmentation("node-drop,edge-perturb,attribute-mask,subgraph");
}

}  // namespace grince
