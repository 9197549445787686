#include "eval/kernel.h"

#include <memory>

#include "base/parallel.h"
#include "eval/cpu/svm_kernels.h"

namespace grince {
namespace {

constexpr Index rows_per_task = 128;

/// 1 / (width x the variance of the values in the training rows), around one mean or around each column's.
double kernel_scale(const Matrix& points, Indices train, bool by_column) {
  Eigen::ArrayXXd values = points(train, Eigen::placeholders::all).cast<double>();
  if (by_column) values.rowwise() -= values.colwise().mean().eval();
  const double variance = (values - values.mean()).square().mean();
  return variance > 0 ? 1 / (static_cast<double>(points.cols()) * variance) : 1;
}

}  // namespace

Pairwise store_if_room(Pairwise values, Index count, std::size_t& budget) {
  const std::size_t bytes = sizeof(float) * count * count;
  if (bytes > budget) return values;
  budget -= bytes;
  const auto stored = std::make_shared<Matrix>(count, count);
  const std::vector<Index> all = first_indices(count);
  parallel_chunks(count, rows_per_task, [&](Index begin, Index end) {
    values(Indices(all).subspan(begin, end - begin), all, &(*stored)(begin, 0));
  });
  return [stored](Indices rows, Indices columns, float* out) {
    for (Index i = 0; i < count_of(rows); ++i)
      cpu::gather(&(*stored)(rows[i], 0), columns, row_at(out, i, count_of(columns)));
  };
}

KernelForFold kernel_on_rows(Matrix points, SvmKernel kind, std::size_t& budget) {
  // Neither a shift nor a common scale changes the classifier. The shift keeps products exact in float, and
  // a power of two keeps squares in range without any rounding.
  const float largest = points.cwiseAbs().maxCoeff();
  if (std::isnormal(largest)) points *= std::ldexp(1.0F, -std::ilogb(largest));
  const bool linear = kind == SvmKernel::linear;
  if (linear) points.rowwise() -= points.cast<double>().colwise().mean().cast<float>().eval();
  const auto shared = std::make_shared<const Matrix>(std::move(points));

  const Pairwise computed = [shared, linear](Indices rows, Indices columns, float* out) {
    const Matrix left = (*shared)(rows, Eigen::placeholders::all);
    const Matrix right = (*shared)(columns, Eigen::placeholders::all);
    (linear ? cpu::dot_products : cpu::squared_distances)(left, right, out);
  };
  const Pairwise base = store_if_room(computed, static_cast<Index>(shared->rows()), budget);
  return [=](Indices train) -> Pairwise {
    const auto gamma = static_cast<float>(kernel_scale(*shared, train, linear));
    return [=](Indices rows, Indices columns, float* out) {
      base(rows, columns, out);
      const auto size = std::ssize(rows) * std::ssize(columns);
      if (linear) {
        Eigen::Map<Eigen::ArrayXf>(out, size) *= gamma;
      } else {
        cpu::decay({out, out + size}, gamma);
      }
    };
  };
}

}  // namespace grince
