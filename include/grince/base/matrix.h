#pragma once

#include <Eigen/Core>

namespace grince {

/// One row for each graph. Unaligned, so that a program compiled for other SIMD instructions than the
/// library was still frees it correctly.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;

}  // namespace grince
