// A thread for each matrix, running pivotry/tiny's routines. These kernels are bound by memory.
#include "batched/cuda/column_determinant.cuh"
#include "batched/cuda/kernels.hpp"
#include "batched/cuda/thread_inverses.cuh"
#include "batched/cuda/warp_tile.cuh"
#include "cuda/launch.cuh"
#include "pivotry/tiny/cholesky.hpp"
#include "pivotry/tiny/determinant.hpp"
#include "pivotry/tiny/elimination.hpp"

namespace pivotry::batched::gpu {
namespace {

using arithmetic::Matrix;

template <class V, int N>
__device__ __forceinline__ Status invert(Matrix<V, N>& a) {
  const auto factors = arithmetic::factor_lu<true>(a);
  return arithmetic::invert(factors, factors.determinant.status(), a);
}

// A column at a time, straight from global memory, since their number is not known here.
template <class V, int N>
__device__ __forceinline__ Status solve(const Matrix<V, N>& a, Item<V> b, int sides) {
  const auto factors = arithmetic::factor_lu<true>(a);
  Status status = factors.determinant.status();
#pragma unroll 1
  for (int j = 0; j < sides; ++j) {
    Matrix<V, N, 1> x;
#pragma unroll
    for (int i = 0; i < N; ++i) x.at[i][0] = b(i, j);
    status = arithmetic::substitute(factors, status, x);
#pragma unroll
    for (int i = 0; i < N; ++i) b(i, j) = x.at[i][0];
  }
  if (status != Status::ok) {
#pragma unroll 1
    for (int e = 0; e < N * sides; ++e) b.data[e] = arithmetic::not_a_number<V>();
  }
  return status;
}

template <class V, int N, Operation kOperation>
__global__ void __launch_bounds__(WarpTile<V, N>::kThreads) eliminate_in_threads(Task<V> task) {
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index first = item - cuda::lane_id();
  if (first >= task.count) return;
  const WarpTile<V, N> tile(first, task.count);

  if constexpr (N > kThreadOrder<V>) {
    static_assert(kOperation == Operation::determinant);
    tile.fetch(task.a);
    if (item >= task.count) return;
    const auto entry = [&](int i, int j) { return tile.entry(task.a, i, j); };
    deliver_determinant(task, item, determinant_by_columns<V, N>(entry));
  } else if constexpr (kOperation == Operation::determinant) {
    const Matrix<V, N> a = tile.load(task.a);
    if (item >= task.count) return;
    deliver_determinant(task, item, arithmetic::eliminated_determinant<true, true>(a));
  } else if constexpr (kOperation == Operation::solve) {
    const Matrix<V, N> a = tile.load(task.a);
    if (item >= task.count) return;
    task.status[item] = solve(a, task.x[item], task.x.columns);
  } else {
    Matrix<V, N> a = tile.load(task.a);
    const Status status =
        kOperation == Operation::inverse ? invert(a) : arithmetic::factor_cholesky(a);
    if (item < task.count) task.status[item] = status;
    tile.store(a, task.x);
  }
}

// In registers throughout, where a solve goes through global memory for each column.
template <class V, int N>
__global__ void __launch_bounds__(WarpTile<V, N>::kThreads) solve_for_identity(Task<V> task) {
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index first = item - cuda::lane_id();
  if (first >= task.count) return;
  const WarpTile<V, N> tile(first, task.count);
  Matrix<V, N> a = tile.load(task.a);
  const Status status = invert_by_columns(arithmetic::factor_lu<true>(a), a);
  if (item < task.count) task.status[item] = status;
  tile.store(a, task.x);
}

template <class V, int N, Operation kOperation>
auto kernel_for(const Task<V>& task) {
  if constexpr (kOperation == Operation::solve && N > kCheckedThreadOrder) {
    if (task.side == InverseSide::right) return solve_for_identity<V, N>;
  }
  return eliminate_in_threads<V, N, kOperation>;
}

template <class V, int N, Operation kOperation>
void launch_order(cuda::Backend& backend, const Task<V>& task) {
  if constexpr (N > 1) {
    if (task.order() < N) return launch_order<V, N - 1, kOperation>(backend, task);
  }
  cuda::launch(backend, "eliminate_in_threads", kernel_for<V, N, kOperation>(task),
               WarpTile<V, N>::shape(task.count), task);
}

}  // namespace

template <class V>
void eliminate_by_threads(cuda::Backend& backend, const Task<V>& task) {
  for_operation(task.operation, [&](auto known) {
    constexpr Operation kOperation = decltype(known)::value;
    launch_order<V, thread_order<V>(kOperation), kOperation>(backend, task);
  });
}

#define PIVOTRY_INSTANTIATE(V) template void eliminate_by_threads(cuda::Backend&, const Task<V>&);
PIVOTRY_FOR_EACH_NUMBER(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
