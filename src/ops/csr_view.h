#pragma once

// What kernels take. Nothing here needs LibTorch or the CUDA toolkit.

#include <cstdint>

#ifdef __CUDACC__
#define GRINCE_HOST_DEVICE __host__ __device__
#else
#define GRINCE_HOST_DEVICE
#endif

namespace grince::ops {

/// How a GPU shares out the long rows of a matrix: in pieces, whose sums a second pass adds up in order.
struct RowSplit {
  static constexpr std::int32_t longest_whole_row = 64;

  std::int32_t pieces = 0;
  std::int32_t long_rows = 0;
  const std::int32_t* piece_bounds = nullptr;  ///< for each piece: its row, its first entry, its end
  const std::int32_t* first_pieces = nullptr;  ///< for each long row, and then `pieces`
};

/// A sparse matrix by rows, in the memory of any device.
struct CsrView {
  std::int32_t rows = 0;
  std::int32_t column_count = 0;
  std::int32_t entries = 0;
  const std::int32_t* offsets = nullptr;
  const std::int32_t* columns = nullptr;
  const float* weights = nullptr;
  const std::int32_t* tags = nullptr;  ///< a second index for each entry, where edges have features
  RowSplit split = {};
};

/// What an entry adds to its row, before its weight.
enum class Message : std::uint8_t {
  plain,          ///< dense[column]
  with_edge,      ///< relu(dense[column] + tagged[tag])
  edge_gradient,  ///< dense[column] where own[row] + tagged[tag] > 0, else 0
};

/// out = the weighted sum of each row's messages. The dense matrices are row-major, of one width.
template <class T>
struct Aggregation {
  CsrView matrix;
  std::int32_t width;
  T* out;
  const T* dense;
  Message message = Message::plain;
  const T* tagged = nullptr;
  const T* own = nullptr;
};

template <Message kind, class T>
GRINCE_HOST_DEVICE constexpr T message_value(T dense, T tagged, T own) {
  if constexpr (kind == Message::with_edge) return dense + tagged <= 0 ? T{0} : dense + tagged;
  if constexpr (kind == Message::edge_gradient) return own + tagged > 0 ? dense : T{0};
  return dense;
}

/// Calls `use.template operator()<kind>()`, so that the kind is known when its loop is compiled.
template <class Use>
void with_message_kind(Message kind, const Use& use) {
  switch (kind) {
    case Message::plain:
      return use.template operator()<Message::plain>();
    case Message::with_edge:
      return use.template operator()<Message::with_edge>();
    case Message::edge_gradient:
      return use.template operator()<Message::edge_gradient>();
  }
}

}  // namespace grince::ops
