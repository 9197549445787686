#include "ops/aggregate.h"

#include <ATen/ops/empty.h>

#include "base/fail.h"
#include "ops/autograd.h"
#include "ops/cpu/aggregate.h"
#include "ops/cuda/device.h"

namespace grince::ops {
namespace {

/// The tensors are those of an Aggregation, and contiguous.
at::Tensor sum_messages(const CsrView& matrix, Message message, const at::Tensor& dense,
                        const at::Tensor& tagged = {}, const at::Tensor& own = {}) {
  at::Tensor out = at::empty({matrix.rows, dense.size(1)}, dense.options());
  const auto run = [&]<class T>(T* result) {
    const auto values = [](const at::Tensor& tensor) {
      return tensor.defined() ? tensor.const_data_ptr<T>() : nullptr;
    };
    const Aggregation<T> job{
        matrix,     static_cast<Index>(dense.size(1)), result, values(dense), message, values(tagged),
        values(own)};
    out.is_cpu() ? cpu::aggregate(job) : cuda::aggregate(job, out.device());
  };
  out.scalar_type() == at::kDouble ? run(out.mutable_data_ptr<double>()) : run(out.mutable_data_ptr<float>());
  return out;
}

const SparseOperator& saved_matrix(AutogradContext* context) {
  const SparseOperator& matrix = Saved<SparseOperator>::get(context);
  require(matrix.backward.rows == matrix.forward.column_count,
          "aggregate: a gradient needs the matrix's transpose");
  return matrix;
}

struct Aggregate : torch::autograd::Function<Aggregate> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const SparseOperator& matrix) {
    Saved<SparseOperator>::put(context, matrix);
    return sum_messages(matrix.forward, Message::plain, x);
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    return {sum_messages(saved_matrix(context).backward, Message::plain, gradients[0].contiguous()),
            at::Tensor()};
  }
};

struct AggregateWithEdges : torch::autograd::Function<AggregateWithEdges> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const at::Tensor& edges,
                            const SparseOperator& matrix) {
    Saved<SparseOperator>::put(context, matrix);
    context->save_for_backward({x, edges});
    return sum_messages(matrix.forward, Message::with_edge, x, edges);
  }

  /// Both gradients sum the same terms, one by column and one by tag.
  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const SparseOperator& matrix = saved_matrix(context);
    const variable_list saved = context->get_saved_variables();
    const at::Tensor gradient = gradients[0].contiguous();
    return {sum_messages(matrix.backward, Message::edge_gradient, gradient, saved[1], saved[0]),
            sum_messages(matrix.by_tag, Message::edge_gradient, gradient, saved[0], saved[1]), at::Tensor()};
  }
};

void check_operand(const at::Tensor& operand, Index rows, at::Device device) {
  if (operand.dim() != 2 || operand.size(0) != rows || operand.device() != device ||
      (operand.scalar_type() != at::kFloat && operand.scalar_type() != at::kDouble)) {
    fail<UsageError>("aggregate: expected a float or double matrix of {} rows on {}, got {} of shape {}",
                     rows, device.str(), operand.toString(), c10::str(operand.sizes()));
  }
}

}  // namespace

at::Tensor aggregate(const SparseOperator& matrix, const at::Tensor& x) {
  check_operand(x, matrix.forward.column_count, matrix.device);
  return Aggregate::apply(x.contiguous(), matrix);
}

at::Tensor aggregate(const SparseOperator& matrix, const at::Tensor& x, const at::Tensor& edges) {
  require(matrix.by_tag.entries == matrix.forward.entries,
          "aggregate: edge features need a matrix with tags");
  check_operand(x, matrix.forward.column_count, matrix.device);
  check_operand(edges, matrix.by_tag.rows, matrix.device);
  require(edges.size(1) == x.size(1) && edges.scalar_type() == x.scalar_type(),
          "aggregate: edges must have the width and type of x");
  return AggregateWithEdges::apply(x.contiguous(), edges.contiguous(), matrix);
}

}  // namespace grince::ops
