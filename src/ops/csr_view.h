#pragma once

#include <cstdint>

namespace grince::ops {

/// A sparse matrix by rows, in the memory of any device. This is what kernels take.
struct CsrView {
  std::int32_t rows = 0;
  std::int32_t column_count = 0;
  std::int32_t entries = 0;
  const std::int32_t* offsets = nullptr;
  const std::int32_t* columns = nullptr;
  const float* weights = nullptr;
};

}  // namespace grince::ops
