#pragma once

// Message passing and the fused GIN layer on ranges of rows, compiled for each SIMD instruction set and
// chosen at run time. Matrices are row-major. Except in `multiply_sparse`, widths are multiples of
// `float_lanes()`.

#include "base/span.h"
#include "ops/csr_view.h"

namespace grince::cpu {

Index float_lanes();

struct Rows {
  Index begin;
  Index end;
};

/// factor x matrix x dense. Without a dense matrix it is 0.
template <class T>
struct Product {
  ops::CsrView matrix = {};
  const T* dense = nullptr;
  Index stride = 0;  ///< of `dense`
  T factor = 1;
};

void multiply_sparse(const Product<float>& product, Rows rows, Index width, float* out, Index out_stride);
void multiply_sparse(const Product<double>& product, Rows rows, Index width, double* out, Index out_stride);

/// What a layer reads and writes. Batch norm is never applied to a whole matrix: a layer keeps its output
/// from before it, and whoever reads that applies the scale and the shift.
struct Layer {
  Index width;
  Product<float> neighbours;  ///< of the previous layer's output
  Product<float> self;
  const float* previous_scale;
  const float* previous_shift;
  const float* counts;

  const float* weight1;  ///< null if there is none; in x out going forward, out x in going backward
  const float* bias1;
  const float* weight2;
  const float* bias2;

  float* gathered;  ///< the input of weight1; null where it is not kept for the backward pass
  float* hidden;    ///< the input of weight2; likewise
  float* output;
};

/// Computes the output, and adds count x output to `sums` and count x output^2 to `squares`.
void forward(const Layer& layer, Rows rows, double* sums, double* squares);

/// The gradient of a layer's normalised output, summed over each row's nodes, is the sum of these.
struct GradientSources {
  Product<float> neighbours;  ///< of the next layer
  Product<float> self;
  Product<float> pool;
};

/// Writes that gradient. Unless `output` is null, adds it to `sums`, and its product with output - mean to
/// `products`.
void collect_gradient(const GradientSources& sources, Rows rows, Index width, const float* output,
                      const float* mean, float* gradient, double* sums, double* products);

/// Batch norm's backward pass for each column: scale x g - count x (offset + slope x (output - mean)).
struct NormGradient {
  const float* scale;
  const float* mean;
  const float* offset;
  const float* slope;
};

/// Sums that `backward` adds to. Those of absent parameters are null.
struct ParameterGradients {
  float* epsilon;
  float* weight1;
  float* bias1;
  float* weight2;
  float* bias2;
};

/// Turns `gradient`, in place, from that of the normalised output into that of the gathered input.
void backward(const Layer& layer, const NormGradient& norm, Rows rows, float* gradient,
              const ParameterGradients& sums);

}  // namespace grince::cpu
