#pragma once

#include <vector>

#include "grince/base/matrix.h"
#include "grince/base/random.h"
#include "grince/graph/graph.h"

namespace grince::test {

/// Overlapping Gaussian clouds, sorted by class, with the labels 0, 10, 20, ...
struct Blobs {
  Matrix points;
  std::vector<Label> labels;

  Blobs(Index count, Index classes, double separation = 2) : points(count, 7) {
    Random random(3, "blobs");
    for (Index item = 0; item < count; ++item) {
      const Index kind = item * classes / count;
      labels.push_back(10 * kind);
      for (Index i = 0; i < points.cols(); ++i)
        points(item, i) = static_cast<float>(random.normal() + (i == kind ? separation : 0));
    }
  }
};

}  // namespace grince::test
