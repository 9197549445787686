#pragma once

#include <optional>
#include <vector>

#include "graph/csr.h"

namespace grince {

/// A number in [0, count) for each item.
struct Colouring {
  std::vector<Index> colour;
  Index count = 0;
};

/// The classes that one round of colour refinement finds, numbered in the order of their first nodes.
struct Refinement {
  Colouring nodes;
  std::vector<Index> own;  ///< each class's colour before the round
  Csr neighbours;          ///< classes x colours: how many neighbours of each colour a member has
};

/// One round of Weisfeiler-Leman refinement. Two rows of `adjacency` share a class exactly if they have the
/// same `own` colour and the same multiset of `column` colours; weights are not read. Gives up, with nothing,
/// past `max_classes`.
std::optional<Refinement> refine(const Csr& adjacency, Indices own, const Colouring& column,
                                 Index max_classes);

}  // namespace grince
