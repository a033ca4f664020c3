// A team writes its answer to the caller's arrays.
#pragma once

#include "stack/cuda/workspace.cuh"

namespace pivotry::stack::gpu {

/// Returns the final status to the team's first thread.
template <class W>
__device__ __forceinline__ Status multiply_pivots(const Workspace<W>& w, Status status) {
  if (w.team.warp() != 0) return status;
  const auto m = w.matrix;
  Product<W> product;
  for (int k = cuda::lane_id(); k < w.order(); k += cuda::kWarpSize) {
    const W pivot = w.pivoting.exchanges[k] == k ? m[k][k] : core::negate(m[k][k]);
    product = product.times({pivot, 0}).normalized();
  }
  product = cuda::merge_lanes(product, [](auto p, auto q) { return p.times(q); });
  return cuda::lane_id() == 0 ? deliver_determinant(w.task, w.item, product, status) : status;
}

/// Writes entry(i, j) for the whole answer, with lanes along the caller's memory.
template <class W, class Entry>
__device__ __forceinline__ void write_answer(const Workspace<W>& w, Status status, Entry entry) {
  const int n = w.order();
  const int columns = w.task.answer_columns();
  if (columns == 0) return;
  const bool by_columns = w.task.x.is_column_major;
  with_entry_type<W>(w.task, [&]<class T>(T) {
    const Strided<T> x = Strided<T>::of(w.task.x, w.item, n, columns).transposed(by_columns);
    const auto store = [&](int line, int at, W value) {
      x.transposed()(at, line) = delivered<T>(w.task, status, value);
    };
    by_columns ? for_each_entry(
                     w.team, columns, n, [&](int j, int i) { return entry(i, j); }, store)
               : for_each_entry(w.team, n, columns, entry, store);
  });
}

/// Every block must be done with the caller's matrix, which the answer may replace.
template <class W>
__device__ __noinline__ Status deliver(Status status) {
  const Workspace<W> w = Workspace<W>::get();
  const Task& task = w.task;
  if (task.has_determinant()) status = multiply_pivots(w, status);
  if (task.goal == Goal::determinant) return status;
  const int n = w.order();
  const auto m = w.matrix;
  // Column j of the answer is column columns[j] of the workspace. Cholesky's factor is L·D^½, or
  // D^(−½)·U.
  int* const columns = reinterpret_cast<int*>(w.vectors[0]);
  double* const roots = w.line_sums;
#pragma unroll 1
  for (int k = w.team.rank(); k < n; k += w.team.size()) {
    if (task.goal == Goal::inverse) columns[w.origins[k]] = w.first_side() + k;
    if (task.goal == Goal::lu) task.pivots[w.item * n + k] = w.pivoting.exchanges[k];
    if (task.goal == Goal::cholesky) {
      const double root = sqrt(core::real_part(m[k][k]));
      roots[k] = task.is_upper ? 1 / root : root;
    }
  }
  w.team.sync();

  if (task.goal == Goal::cholesky) {
    write_answer(w, status, [&](int i, int j) {
      // By products, since branches would keep the loads apart. The other triangle reads the
      // pivots.
      const bool is_unit = i == j && !task.is_upper;
      const bool is_stored = task.is_upper ? i <= j : i > j;
      const double factor = roots[min(i, j)];
      return core::add(
          core::times_real(m.stored(i)[is_stored ? j : i], factor * (is_stored ? 1 : 0)),
          W(factor * (is_unit ? 1 : 0)));
    });
  } else if (task.goal == Goal::solution) {
    write_answer(w, status, [&](int i, int j) {
      return core::times_real(m[i][w.first_side() + kProbes + j],
                              inverse_of_power(w.column_scales[n + j]));
    });
  } else {
    write_answer(w, status, [&](int i, int j) {
      return m[task.transposes ? j : i]
              [task.goal == Goal::lu ? j : columns[task.transposes ? i : j]];
    });
  }
  return status;
}

}  // namespace pivotry::stack::gpu
