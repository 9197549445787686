#include "ops/aggregate.h"

#include <ATen/ops/empty.h>

#include "base/fail.h"
#include "ops/autograd.h"
#include "ops/cpu/gin_kernels.h"
#include "ops/cpu/row_parts.h"

namespace grince::ops {
namespace {

template <class T>
void multiply_on_cpu(const CsrView& matrix, const at::Tensor& x, const at::Tensor& out) {
  const auto width = static_cast<Index>(x.size(1));
  const cpu::Product<T> product{matrix, x.const_data_ptr<T>(), width};
  cpu::RowParts(matrix, width).run([&](Index /*part*/, cpu::Rows rows) {
    cpu::multiply_sparse(product, rows, width, out.mutable_data_ptr<T>(), width);
  });
}

at::Tensor multiply(const CsrView& matrix, const at::Tensor& x) {
  at::Tensor out = at::empty({matrix.rows, x.size(1)}, x.options());
  if (x.scalar_type() == at::kDouble) {
    multiply_on_cpu<double>(matrix, x.contiguous(), out);
  } else {
    multiply_on_cpu<float>(matrix, x.contiguous(), out);
  }
  return out;
}

struct Aggregate : torch::autograd::Function<Aggregate> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const SparseOperator& matrix) {
    Saved<SparseOperator>::put(context, matrix);
    return multiply(matrix.forward, x);
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const SparseOperator& matrix = Saved<SparseOperator>::get(context);
    require(matrix.backward.rows == matrix.forward.column_count,
            "aggregate: a gradient needs the matrix's transpose");
    return {multiply(matrix.backward, gradients[0]), at::Tensor()};
  }
};

}  // namespace

at::Tensor aggregate(const SparseOperator& matrix, const at::Tensor& x) {
  if (x.dim() != 2 || x.size(0) != matrix.forward.column_count || x.device() != matrix.device ||
      (x.scalar_type() != at::kFloat && x.scalar_type() != at::kDouble)) {
    fail<UsageError>("aggregate: expected a float or double matrix of {} rows on {}, got {} of shape {}",
                     matrix.forward.column_count, matrix.device.str(), x.toString(), c10::str(x.sizes()));
  }
  return Aggregate::apply(x, matrix);
}

}  // namespace grince::ops
