#pragma once

#include <algorithm>

#include "ops/cpu/gin_kernels.h"
#include "ops/cpu/row_parts.h"

namespace grince::cpu {

template <ops::Message kind, class T>
void sum_edge_messages(const ops::Aggregation<T>& job, Rows rows) {
  const ops::CsrView& matrix = job.matrix;
  for (Index row = rows.begin; row < rows.end; ++row) {
    T* __restrict sums = row_at(job.out, row, job.width);
    std::fill_n(sums, job.width, 0);
    for (Index entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const T weight = matrix.weights[entry];
      const T* dense = row_at(job.dense, matrix.columns[entry], job.width);
      const T* tagged = row_at(job.tagged, matrix.tags[entry], job.width);
      const T* own = kind == ops::Message::edge_gradient ? row_at(job.own, row, job.width) : dense;
      for (Index i = 0; i < job.width; ++i)
        sums[i] += weight * ops::message_value<kind>(dense[i], tagged[i], own[i]);
    }
  }
}

template <class T>
void aggregate(const ops::Aggregation<T>& job) {
  RowParts(job.matrix, job.width).run([&](Index /*part*/, Rows rows) {
    ops::with_message_kind(job.message, [&]<ops::Message kind>() {
      if constexpr (kind == ops::Message::plain) {
        multiply_sparse(Product<T>{job.matrix, job.dense, job.width}, rows, job.width, job.out, job.width);
      } else {
        sum_edge_messages<kind>(job, rows);
      }
    });
  });
}

}  // namespace grince::cpu
