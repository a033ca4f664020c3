// A thread for each matrix, running pivotry/tiny's routines. These kernels are bound by memory.
#include "batched/cuda/kernels.hpp"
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

  if constexpr (kOperation == Operation::determinant) {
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

template <class V, int N>
void launch_order(cuda::Backend& backend, const Task<V>& task) {
  if constexpr (N > 1) {
    if (task.order() < N) return launch_order<V, N - 1>(backend, task);
  }
  const auto kernel = for_operation(task.operation, [](auto known) {
    return eliminate_in_threads<V, N, decltype(known)::value>;
  });
  cuda::launch(backend, "eliminate_in_threads", kernel, WarpTile<V, N>::shape(task.count), task);
}

}  // namespace

template <class V>
void eliminate_by_threads(cuda::Backend& backend, const Task<V>& task) {
  launch_order<V, kThreadOrder<V>>(backend, task);
}

#define PIVOTRY_INSTANTIATE(V) template void eliminate_by_threads(cuda::Backend&, const Task<V>&);
PIVOTRY_FOR_EACH_NUMBER(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
