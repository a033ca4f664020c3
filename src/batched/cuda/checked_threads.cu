// Checked determinants and inverses of the smallest matrices in one pass: a thread equilibrates its
// matrix, eliminates it and judges it, with the twin in registers.
#include <bit>

#include "batched/cuda/kernels.hpp"
#include "batched/cuda/warp_tile.cuh"
#include "batched/equilibrate.hpp"
#include "batched/judge.hpp"
#include "core/scalar_types.hpp"
#include "cuda/complex.cuh"
#include "cuda/launch.cuh"
#include "pivotry/tiny/elimination.hpp"

namespace pivotry::batched::gpu {
namespace {

using arithmetic::Matrix;
using arithmetic::same_bits;

// Replaces `a` by its inverse, if that is the task.
template <class T, int N>
__device__ __forceinline__ void eliminate_and_check(const Task<T>& task, Index item,
                                                    Matrix<T, N>& a) {
  using Numbers = Matrix<arithmetic::Number<T>, N>;
  Matrix<T, N> inverse;
  int row_scales[N];
  int column_scales[N];
  int determinant_exponent = 0;
  Status inverse_status = Status::ok;
  const Places<T> places{.a = {&a.at[0][0], N, 1},
                         .x = {&inverse.at[0][0], N, 1},
                         .scaled = {&a.at[0][0], N, 1},
                         .inverse = {&inverse.at[0][0], N, 1},
                         .sides = {},
                         .row_scales = row_scales,
                         .column_scales = column_scales,
                         .side_scales = nullptr,
                         .determinant_exponent = &determinant_exponent,
                         .inverse_status = &inverse_status};
  Equilibrator(Solo(), task, places).run();

  const auto factors = arithmetic::factor_lu<true>(same_bits<Numbers>(a));
  Numbers found;
  inverse_status = arithmetic::invert(factors, factors.determinant.status(), found);
  inverse = same_bits<Matrix<T, N>>(found);
  if (task.operation == Operation::determinant) {
    deliver_determinant(
        task, item,
        {factors.determinant.mantissa, factors.determinant.exponent + determinant_exponent});
  }

  Judge(Solo(), task, item, places).run();
  a = inverse;
}

template <class T, int N, Operation kOperation>
__global__ void __launch_bounds__(WarpTile<T, N>::kThreads) check_in_threads(Task<T> task) {
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index first = item - cuda::lane_id();
  if (first >= task.count) return;
  // As constants, these let the compiler unroll the check's loops and drop its other cases.
  task.operation = kOperation;
  task.a.rows = N;

  const WarpTile<T, N> tile(first, task.count);
  Matrix<T, N> a = tile.load(task.a);
  if (item < task.count) eliminate_and_check(task, item, a);
  if constexpr (kOperation == Operation::inverse) tile.store(a, task.x);
}

template <class T, int N>
void launch_order(cuda::Backend& backend, const Task<T>& task) {
  if constexpr (N > 1) {
    if (task.order() < N) return launch_order<T, N - 1>(backend, task);
  }
  const auto kernel = task.operation == Operation::inverse
                          ? check_in_threads<T, N, Operation::inverse>
                          : check_in_threads<T, N, Operation::determinant>;
  cuda::launch(backend, "check_in_threads", kernel, WarpTile<T, N>::shape(task.count), task);
}

}  // namespace

template <class T>
void eliminate_and_check_by_threads(cuda::Backend& backend, const Task<T>& task) {
  using Native = cuda::Native<T>;
  launch_order<Native, kCheckedThreadOrder>(backend, std::bit_cast<Task<Native>>(task));
}

#define PIVOTRY_INSTANTIATE(T) \
  template void eliminate_and_check_by_threads(cuda::Backend&, const Task<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
