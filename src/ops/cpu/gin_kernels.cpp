#include "ops/cpu/gin_kernels.h"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/gin_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "ops/cpu/tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grince::cpu::HWY_NAMESPACE {
namespace {

Index float_lanes() { return lanes; }

template <class T>
void multiply_rows(const Product<T> product, Rows rows, Index width, T* out, Index out_stride) {
  for (Index row = rows.begin; row < rows.end; ++row) {
    T* result = row_at(out, row, out_stride);
    for_strips<T>(width, [&](auto strip, Index column) HWY_ATTR {
      strip.add_row(product, row, column);
      strip.each(column, [&](Vector<T> sum, Index i) HWY_ATTR { store(sum, result + i); });
    });
    if (const Index rest = width % lanes_of<T>; rest > 0) {
      Vector<T> sum = hn::Zero(tag<T>);
      for (Index entry = product.matrix.offsets[row]; entry < product.matrix.offsets[row + 1]; ++entry) {
        const T* source = row_at(product.dense + width - rest, product.matrix.columns[entry], product.stride);
        sum = hn::MulAdd(broadcast<T>(product.factor * product.matrix.weights[entry]),
                         hn::LoadN(tag<T>, source, rest), sum);
      }
      hn::StoreN(sum, tag<T>, result + width - rest, rest);
    }
  }
}

void multiply_floats(const Product<float>& product, Rows rows, Index width, float* out, Index out_stride) {
  multiply_rows(product, rows, width, out, out_stride);
}

void multiply_doubles(const Product<double>& product, Rows rows, Index width, double* out, Index out_stride) {
  multiply_rows(product, rows, width, out, out_stride);
}

/// Narrow tiles stay in the first-level cache; wide ones are taller, to reuse each pass over the weights.
Index tile_rows(Index width) { return width <= 64 ? 48 : 96; }

/// Calls `visit(first row, rows)` for each tile.
HWY_INLINE void for_tiles(Rows rows, Index width, const auto& visit) {
  for (Index first = rows.begin; first < rows.end; first += tile_rows(width))
    visit(first, std::min(tile_rows(width), rows.end - first));
}

auto allocate_tile(Index width) {
  return hwy::AllocateAligned<float>(static_cast<std::size_t>(tile_rows(width)) * width);
}

/// Unlike Max, it lets NaN through, so that a run that has diverged shows it.
HWY_INLINE Floats relu(Floats value) { return hn::IfThenZeroElse(hn::Le(value, broadcast(0.0F)), value); }

HWY_INLINE Floats where_active(Floats activation, Floats gradient) {
  return hn::IfThenElseZero(hn::Gt(activation, broadcast(0.0F)), gradient);
}

/// Matrices whose next tile is fetched during a dense product, while the memory bus is otherwise idle.
template <std::size_t count>
struct Upcoming {
  std::array<const float*, count> tiles;

  HWY_INLINE void fetch(std::ptrdiff_t place) const {
    for (const float* tile : tiles) hwy::Prefetch(tile + place);
  }
};

/// The tile after the one at `first`, if `matrix` has a whole one there; else anything that is in the cache.
const float* next_tile(const float* matrix, Index first, Rows rows, Index width, const float* cached) {
  const Index next = first + tile_rows(width);
  return matrix != nullptr && next + tile_rows(width) <= rows.end ? row_at(matrix, next, width) : cached;
}

struct Spilled {
  HWY_INLINE explicit Spilled(Floats vector) { store(vector, lane); }
  float lane[lanes];
};

HWY_INLINE void add_to(double* totals, Floats vector) {
  const Spilled values(vector);
  for (Index i = 0; i < lanes; ++i) totals[i] += values.lane[i];
}

/// The sums of the normalised inputs of `count` rows from `first` on, through `finish(sum, its first
/// column)`.
HWY_NOINLINE void gather(const Layer layer, Index first, Index count, float* tile, const auto finish) {
  for_strips<float>(layer.width, [&](const auto zero, Index column) HWY_ATTR {
    for (Index row = 0; row < count; ++row) {
      auto strip = zero;
      const float mass = strip.add_row(layer.self, first + row, column) +
                         strip.add_row(layer.neighbours, first + row, column);
      strip.each(column, [&](Floats sum, Index i) HWY_ATTR {
        const Floats shift = hn::Mul(broadcast(mass), load(layer.previous_shift + i));
        store(finish(hn::MulAdd(sum, load(layer.previous_scale + i), shift), i),
              row_at(tile, row, layer.width) + i);
      });
    }
  });
}

void linear_relu(const float* tile, Index count, Index width, const float* weight, const float* bias,
                 float* out, const auto upcoming) {
  multiply(LeftFactor::plain(tile, count, width), weight, width,
           [=](Floats product, std::ptrdiff_t place, Index column) HWY_ATTR {
             upcoming.fetch(place);
             store(relu(hn::Add(product, load(bias + column))), out + place);
           });
}

/// Sums in float around the tile's own mean, and only then in double, so that no variance cancels away.
void add_moments(const float* tile, const float* counts, Index count, Index width, double* sums,
                 double* squares) {
  for_strips<float>(width, [&](const auto zero, Index column) HWY_ATTR {
    auto centre = zero;
    double nodes = 0;
    for (Index row = 0; row < count; ++row) {
      const float* values = row_at(tile, row, width);
      centre.each(column, [&](Floats& sum, Index i)
                              HWY_ATTR { sum = hn::MulAdd(broadcast(counts[row]), load(values + i), sum); });
      nodes += counts[row];
    }
    centre.each(column, [&](Floats& sum, Index /*i*/)
                            HWY_ATTR { sum = hn::Mul(sum, broadcast(static_cast<float>(1 / nodes))); });

    auto first = zero;
    auto second = zero;
    for (Index row = 0; row < count; ++row) {
      unrolled<zero.vectors>([&](Index j) HWY_ATTR {
        const Floats deviation =
            hn::Sub(load(row_at(row_at(tile + column, row, width), j, lanes)), centre.at[j]);
        const Floats weighted = hn::Mul(broadcast(counts[row]), deviation);
        first.at[j] = hn::Add(first.at[j], weighted);
        second.at[j] = hn::MulAdd(weighted, deviation, second.at[j]);
      });
    }
    unrolled<zero.vectors>([&](Index j) HWY_ATTR {
      const Spilled centres(centre.at[j]);
      const Spilled firsts(first.at[j]);
      const Spilled seconds(second.at[j]);
      for (Index i = 0; i < lanes; ++i) {
        const double mean = centres.lane[i];
        sums[column + j * lanes + i] += nodes * mean + firsts.lane[i];
        squares[column + j * lanes + i] += (nodes * mean + 2.0 * firsts.lane[i]) * mean + seconds.lane[i];
      }
    });
  });
}

void forward(const Layer& layer, Rows rows, double* sums, double* squares) {
  const Index width = layer.width;
  const auto gathered_tile = allocate_tile(width);
  const auto hidden_tile = allocate_tile(width);
  for_tiles(rows, width, [&](Index first, Index count) HWY_ATTR {
    const auto next = [&](const float* matrix) {
      return next_tile(matrix, first, rows, width, hidden_tile.get());
    };
    float* hidden = layer.hidden != nullptr ? row_at(layer.hidden, first, width) : hidden_tile.get();
    if (layer.weight1 != nullptr) {
      float* gathered =
          layer.gathered != nullptr ? row_at(layer.gathered, first, width) : gathered_tile.get();
      gather(layer, first, count, gathered, [](Floats sum, Index /*column*/) HWY_ATTR { return sum; });
      linear_relu(gathered, count, width, layer.weight1, layer.bias1, hidden,
                  Upcoming<1>{next(layer.gathered)});
    } else {
      gather(layer, first, count, hidden, [bias = layer.bias1](Floats sum, Index column) HWY_ATTR {
        return relu(hn::Add(sum, load(bias + column)));
      });
    }
    float* output = row_at(layer.output, first, width);
    linear_relu(hidden, count, width, layer.weight2, layer.bias2, output,
                Upcoming<2>{next(layer.hidden), next(layer.output)});
    add_moments(output, layer.counts + first, count, width, sums, squares);
  });
}

void collect_gradient(const GradientSources& given, Rows rows, Index width, const float* output,
                      const float* mean, float* gradient, double* sums, double* products) {
  const GradientSources sources = given;  // a local copy, which the stores below cannot alias
  for_tiles(rows, width, [&](Index first, Index count) HWY_ATTR {
    for_strips<float>(width, [&](const auto zero, Index column) HWY_ATTR {
      auto sum = zero;
      auto product = zero;
      for (Index row = first; row < first + count; ++row) {
        // Three streams and a gather are more than the hardware prefetcher follows.
        const Index soon = std::min(row + 24, rows.end - 1);
        unrolled<(zero.vectors * lanes + 15) / 16>([&](Index line) HWY_ATTR {
          hwy::Prefetch(row_at(gradient + column, soon, width) + 16 * line);
          if (output != nullptr) hwy::Prefetch(row_at(output + column, soon, width) + 16 * line);
          if (soon < sources.self.matrix.column_count)
            hwy::Prefetch(row_at(sources.self.dense + column, soon, width) + 16 * line);
        });
        auto strip = zero;
        if (sources.pool.dense != nullptr) strip.add_row(sources.pool, row, column);
        if (sources.self.dense != nullptr) {
          strip.add_row(sources.self, row, column);
          strip.add_row(sources.neighbours, row, column);
        }
        strip.each(column,
                   [&](Floats value, Index i) HWY_ATTR { store(value, row_at(gradient, row, width) + i); });
        if (output == nullptr) continue;
        unrolled<zero.vectors>([&](Index j) HWY_ATTR {
          const Index i = column + j * lanes;
          sum.at[j] = hn::Add(sum.at[j], strip.at[j]);
          product.at[j] = hn::MulAdd(
              strip.at[j], hn::Sub(load(row_at(output, row, width) + i), load(mean + i)), product.at[j]);
        });
      }
      if (output == nullptr) return;
      sum.each(column, [&](Floats value, Index i) HWY_ATTR { add_to(sums + i, value); });
      product.each(column, [&](Floats value, Index i) HWY_ATTR { add_to(products + i, value); });
    });
  });
}

/// The gradient before the second ReLU.
void undo_norm(const Layer& layer, const NormGradient norm, Index first, Index count, const float* gradient,
               float* tile) {
  const Index width = layer.width;
  const float* output = row_at(layer.output, first, width);
  for (Index row = 0; row < count; ++row) {
    const Floats nodes = broadcast(layer.counts[first + row]);
    for (Index i = 0; i < width; i += lanes) {
      const Floats value = load(row_at(output, row, width) + i);
      const Floats shared =
          hn::MulAdd(load(norm.slope + i), hn::Sub(value, load(norm.mean + i)), load(norm.offset + i));
      const Floats own = hn::Mul(load(norm.scale + i), load(row_at(gradient, row, width) + i));
      store(where_active(value, hn::NegMulAdd(nodes, shared, own)), row_at(tile, row, width) + i);
    }
  }
}

/// Adds a linear map's parameter gradients, given its input and its output's gradient. `weight` may be null.
void add_linear_gradients(const float* input, const float* gradient, Index count, Index width, float* weight,
                          float* bias) {
  for_strips<float>(width, [&](auto strip, Index column) HWY_ATTR {
    for (Index row = 0; row < count; ++row) {
      strip.each(column, [&](Floats& sum, Index i)
                             HWY_ATTR { sum = hn::Add(sum, load(row_at(gradient, row, width) + i)); });
    }
    strip.each(column, [&](Floats sum, Index i) HWY_ATTR { store(hn::Add(sum, load(bias + i)), bias + i); });
  });
  if (weight == nullptr) return;
  multiply(LeftFactor::transposed(gradient, count, width), input, width,
           [=](Floats product, std::ptrdiff_t place, Index /*column*/)
               HWY_ATTR { store(hn::Add(product, load(weight + place)), weight + place); });
}

/// The sum of each row's gradient times its own normalised input.
float epsilon_gradient(const Layer& layer, Index first, Index count, const float* gradient) {
  Floats sum = broadcast(0.0F);
  for (Index row = 0; row < count; ++row) {
    const float* own = row_at(layer.self.dense, layer.self.matrix.columns[first + row], layer.width);
    for (Index i = 0; i < layer.width; i += lanes) {
      const Floats input =
          hn::MulAdd(load(own + i), load(layer.previous_scale + i), load(layer.previous_shift + i));
      sum = hn::MulAdd(input, load(row_at(gradient, row, layer.width) + i), sum);
    }
  }
  return hn::ReduceSum(tag<float>, sum);
}

void backward(const Layer& layer, const NormGradient& norm, Rows rows, float* gradient,
              const ParameterGradients& sums) {
  const Index width = layer.width;
  const auto output_tile = allocate_tile(width);
  const auto hidden_tile = allocate_tile(width);
  for_tiles(rows, width, [&](Index first, Index count) HWY_ATTR {
    float* tile = row_at(gradient, first, width);
    const float* hidden = row_at(layer.hidden, first, width);
    undo_norm(layer, norm, first, count, tile, output_tile.get());
    add_linear_gradients(hidden, output_tile.get(), count, width, sums.weight2, sums.bias2);

    const auto next = [&](const float* matrix) { return next_tile(matrix, first, rows, width, tile); };
    const Upcoming<3> upcoming{next(layer.hidden), next(layer.output), next(gradient)};
    const Upcoming<1> upcoming_input{next(layer.gathered)};
    const bool has_weight1 = layer.weight1 != nullptr;
    float* before_relu = has_weight1 ? hidden_tile.get() : tile;
    multiply(LeftFactor::plain(output_tile.get(), count, width), layer.weight2, width,
             [=](Floats product, std::ptrdiff_t place, Index /*column*/) HWY_ATTR {
               upcoming.fetch(place);
               store(where_active(load(hidden + place), product), before_relu + place);
             });
    add_linear_gradients(has_weight1 ? row_at(layer.gathered, first, width) : nullptr, before_relu, count,
                         width, sums.weight1, sums.bias1);
    if (has_weight1) {
      multiply(LeftFactor::plain(before_relu, count, width), layer.weight1, width,
               [=](Floats product, std::ptrdiff_t place, Index /*column*/) HWY_ATTR {
                 upcoming_input.fetch(place);
                 store(product, tile + place);
               });
    }
    if (sums.epsilon != nullptr) *sums.epsilon += epsilon_gradient(layer, first, count, tile);
  });
}

}  // namespace
}  // namespace grince::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grince::cpu {

HWY_EXPORT(float_lanes);
HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_doubles);
HWY_EXPORT(forward);
HWY_EXPORT(collect_gradient);
HWY_EXPORT(backward);

Index float_lanes() { return HWY_DYNAMIC_DISPATCH(float_lanes)(); }
void multiply_sparse(const Product<float>& product, Rows rows, Index width, float* out, Index out_stride) {
  HWY_DYNAMIC_DISPATCH(multiply_floats)(product, rows, width, out, out_stride);
}
void multiply_sparse(const Product<double>& product, Rows rows, Index width, double* out, Index out_stride) {
  HWY_DYNAMIC_DISPATCH(multiply_doubles)(product, rows, width, out, out_stride);
}
void forward(const Layer& layer, Rows rows, double* sums, double* squares) {
  HWY_DYNAMIC_DISPATCH(forward)(layer, rows, sums, squares);
}
void collect_gradient(const GradientSources& sources, Rows rows, Index width, const float* output,
                      const float* mean, float* gradient, double* sums, double* products) {
  HWY_DYNAMIC_DISPATCH(collect_gradient)(sources, rows, width, output, mean, gradient, sums, products);
}
void backward(const Layer& layer, const NormGradient& norm, Rows rows, float* gradient,
              const ParameterGradients& sums) {
  HWY_DYNAMIC_DISPATCH(backward)(layer, norm, rows, gradient, sums);
}

}  // namespace grince::cpu
#endif
