// Checked determinants and inverses of the smallest matrices in one pass: a thread equilibrates its
// matrix, eliminates it and verifies the answer, all in registers.
#include <bit>

#include "batched/cuda/kernels.hpp"
#include "batched/cuda/plain_inverse.cuh"
#include "batched/cuda/thread_copy.cuh"
#include "batched/cuda/warp_tile.cuh"
#include "core/scalar_types.hpp"
#include "cuda/complex.cuh"
#include "cuda/launch.cuh"

namespace pivotry::batched::gpu {
namespace {

using arithmetic::Matrix;

// Smaller matrices are bound by memory anyway. In single precision many warps would hold a matrix
// that the condition bound does not pass.
template <class T, int N>
constexpr bool kWorthBounding = N >= 4 && sizeof(core::Real<T>) == sizeof(double);

// The blocks that a multiprocessor must hold, or 0 for any number. The rare tests would otherwise
// take so many registers that the smaller matrices lost a third of their warps.
template <class T, int N, Operation kOperation>
constexpr int least_blocks() {
  constexpr int kThreads = WarpTile<T, N>::kThreads;
  if (sizeof(T) == 4 && kOperation == Operation::determinant)
    return (N == 5 ? 768 : 1024) / kThreads;
  return sizeof(T) > 4 && sizeof(T) * N * N <= 72 ? 768 / kThreads : 0;
}

template <class T, int N, Operation kOperation, InverseSide kSide = InverseSide::left,
          bool kWithDeterminant = kOperation == Operation::determinant>
__global__ void __launch_bounds__(WarpTile<T, N>::kThreads, least_blocks<T, N, kOperation>())
    check_in_threads(Task<T> task) {
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index first = item - cuda::lane_id();
  if (first >= task.count) return;
  task.operation = kOperation;  // As constants, they let the compiler drop the other cases.
  task.side = kSide;

  const WarpTile<T, N> tile(first, task.count);
  Matrix<T, N> a = tile.load(task.a);
  if (item < task.count) a = ThreadCopy(task, a).invert_and_verify(task, item, kWithDeterminant);
  if constexpr (kOperation == Operation::inverse) tile.store(a, task.x);
}

// The bound waits on long chains, so it gets twelve warps on a multiprocessor, or sixteen if they
// fit. Twelve are 15% faster than eight, though they leave the full check of the rare other
// matrices short of registers.
template <class T, int N>
__global__ void __launch_bounds__(WarpTile<T, N>::kThreads,
                                  (sizeof(T) * N <= 32 ? 512 : 384) / WarpTile<T, N>::kThreads)
    certify_in_threads(Task<T> task) {
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index first = item - cuda::lane_id();
  if (first >= task.count) return;
  task.operation = Operation::determinant;
  task.side = InverseSide::left;

  const WarpTile<T, N> tile(first, task.count);
  const Matrix<T, N> a = tile.load(task.a);
  if (item >= task.count || ThreadCopy(task, a).certify_determinant(task, item)) return;
  ThreadCopy(task, tile.read_again(task.a)).invert_and_verify(task, item);
}

// The same for an inverse with its determinant.
template <class T, int N>
__global__ void __launch_bounds__(WarpTile<T, N>::kThreads,
                                  (sizeof(T) * N <= 40 ? 384 : 256) / WarpTile<T, N>::kThreads)
    try_plainly_in_threads(Task<T> task) {
  const Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index first = item - cuda::lane_id();
  if (first >= task.count) return;
  task.operation = Operation::inverse;
  task.side = InverseSide::right;

  const WarpTile<T, N> tile(first, task.count);
  Matrix<T, N> a = tile.load(task.a);
  if (item < task.count && !try_plain_inverse(task, item, tile, a))
    a = ThreadCopy(task, tile.read_again(task.a)).invert_and_verify(task, item);
  tile.store(a, task.x);
}

template <class T, int N>
auto kernel_for(const Task<T>& task) {
  if (task.side == InverseSide::right && task.values != nullptr) {
    if constexpr (kWorthBounding<T, N>) {
      return try_plainly_in_threads<T, N>;
    } else {
      return check_in_threads<T, N, Operation::inverse, InverseSide::right, true>;
    }
  }
  if (task.side == InverseSide::right)
    return check_in_threads<T, N, Operation::inverse, InverseSide::right>;
  if (task.operation == Operation::inverse) return check_in_threads<T, N, Operation::inverse>;
  if constexpr (kWorthBounding<T, N>) {
    if (task.rcond == nullptr && task.residual == nullptr) return certify_in_threads<T, N>;
  }
  return check_in_threads<T, N, Operation::determinant>;
}

template <class T, int N>
void launch_order(cuda::Backend& backend, const Task<T>& task) {
  if constexpr (N > 1) {
    if (task.order() < N) return launch_order<T, N - 1>(backend, task);
  }
  cuda::launch(backend, "check_in_threads", kernel_for<T, N>(task),
               WarpTile<T, N>::shape(task.count), task);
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
