// Row reductions on the GPU. Each reads the matrix once, in an order fixed by its shape alone, so
// sums have the same bits on every run.
#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "dense/cuda/native.cuh"
#include "dense/cuda/passes.hpp"

namespace pivotry::dense::gpu {
namespace {

using cuda::kWarpSize;

constexpr int kAlongWarps = 4;
constexpr int kAcrossWarps = 16;

// Adds every `step`-th entry of a row from column `first` on, with a batch of loads in flight at
// once.
template <class T, class Reduction>
__device__ void add_entries(const Scaled<T>& a, const Reduction& reduction, Index row, int first,
                            int step, typename Reduction::State& state) {
  constexpr int kBatch = 64 / sizeof(T);
  const Index columns = a.matrix.columns();
  const Index distance = (a.matrix.transposed ? a.matrix.stored.stride : 1) * step;
  const T* next = &a.matrix(row, first);
  Index column = first;
  for (; column + (kBatch - 1) * step < columns; column += kBatch * step) {
    T entries[kBatch];
    int exponents[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i, next += distance) {
      entries[i] = *next;
      exponents[i] = a.scaling.exponent(row, column + i * step);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      reduction.add(state, entries[i], exponents[i], row, column + i * step);
    }
  }
  for (; column < columns; column += step, next += distance) {
    reduction.add(state, *next, a.scaling.exponent(row, column), row, column);
  }
}

// Rows lie along memory: a warp for each.
template <class T, class Reduction>
__global__ void __launch_bounds__(kAlongWarps* kWarpSize)
    reduce_along(const Scaled<T> a, const Reduction reduction) {
  const Index row = Index{blockIdx.x} * kAlongWarps + cuda::warp_id();
  if (row >= a.matrix.rows()) return;
  typename Reduction::State state;
  add_entries(a, reduction, row, cuda::lane_id(), kWarpSize, state);
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    reduction.merge(state, cuda::shuffle_down(state, distance));
  }
  if (cuda::lane_id() == 0) reduction.store(state, row);
}

// Rows lie across memory: a lane for each, and the block's warps share out the columns.
template <class T, class Reduction>
__global__ void __launch_bounds__(kAcrossWarps* kWarpSize, 2)
    reduce_across(const Scaled<T> a, const Reduction reduction) {
  using State = typename Reduction::State;
  const Index row = Index{blockIdx.x} * kWarpSize + cuda::lane_id();
  const bool inside = row < a.matrix.rows();
  State state;
  if (inside) add_entries(a, reduction, row, cuda::warp_id(), kAcrossWarps, state);

  auto* const states = cuda::dynamic_shared<State>();
  states[threadIdx.x] = state;
  __syncthreads();
  if (cuda::warp_id() != 0 || !inside) return;
  for (int warp = 1; warp < kAcrossWarps; ++warp) {
    reduction.merge(state, states[warp * kWarpSize + cuda::lane_id()]);
  }
  reduction.store(state, row);
}

}  // namespace

template <class T, class Reduction>
void reduce_rows(cuda::Backend& backend, Scaled<T> a, Reduction reduction) {
  using OnDevice = decltype(native(reduction));
  const Index rows = a.matrix.rows();
  if (a.matrix.transposed) {
    constexpr int kThreads = kAcrossWarps * kWarpSize;
    cuda::launch(
        backend, "reduce_across", reduce_across<Native<T>, OnDevice>,
        {core::divide_up(rows, kWarpSize), kThreads, kThreads * sizeof(typename OnDevice::State)},
        native(a), native(reduction));
  } else {
    cuda::launch(backend, "reduce_along", reduce_along<Native<T>, OnDevice>,
                 {core::divide_up(rows, kAlongWarps), kAlongWarps * kWarpSize}, native(a),
                 native(reduction));
  }
}

#define PIVOTRY_INSTANTIATE(T)                                                \
  template void reduce_rows(cuda::Backend&, Scaled<T>, BalancingExponent<T>); \
  template void reduce_rows(cuda::Backend&, Scaled<T>, RowNorm<T>);           \
  template void reduce_rows(cuda::Backend&, Scaled<T>, ProbeProduct<T>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
