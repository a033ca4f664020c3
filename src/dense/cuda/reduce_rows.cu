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

constexpr int kWarps = 8;
constexpr int kThreads = kWarps * kWarpSize;
constexpr int kRowsPerThread = 2;

// A block's threads form a kDown × kAcross grid over a few whole rows, with lanes along memory. Its
// rows share what is loaded for each column, which is several times the size of an entry.
template <class T, bool kTransposed>
struct ThreadGrid {
  static constexpr int kDown = kTransposed && sizeof(T) == 4 ? 16 : 8;
  static constexpr int kAcross = kThreads / kDown;
  static constexpr int kRows = kRowsPerThread * kDown;
  /// The lanes that work on one row are this far apart.
  static constexpr int kLaneDistance = kTransposed ? kDown : 1;

  __device__ static int down() { return kTransposed ? cuda::lane_id() % kDown : cuda::warp_id(); }
  __device__ static int across() {
    return kTransposed ? static_cast<int>(threadIdx.x) / kDown : cuda::lane_id();
  }
};

// Adds kBatch entries of each row, `step` columns apart, with all their loads in flight at once.
template <int kBatch, class T, class Reduction>
__device__ void add_entries(const Scaled<T>& a, const Reduction& reduction,
                            const int (&rows)[kRowsPerThread], int first, int step,
                            typename Reduction::State (&states)[kRowsPerThread]) {
  T entries[kBatch][kRowsPerThread];
  int exponents[kBatch][kRowsPerThread];
  typename Reduction::Weights weights[kBatch];
#pragma unroll
  for (int i = 0; i < kBatch; ++i) {
    weights[i] = reduction.weights(first + i * step);
#pragma unroll
    for (int r = 0; r < kRowsPerThread; ++r) {
      entries[i][r] = a.matrix(rows[r], first + i * step);
      exponents[i][r] = a.scaling.exponent(rows[r], first + i * step);
    }
  }
#pragma unroll
  for (int i = 0; i < kBatch; ++i) {
#pragma unroll
    for (int r = 0; r < kRowsPerThread; ++r) {
      reduction.add(states[r], {entries[i][r], exponents[i][r], rows[r], first + i * step},
                    weights[i]);
    }
  }
}

template <class T, class Reduction, bool kTransposed>
__global__ void __launch_bounds__(kThreads)
    reduce_few_rows(Scaled<T> a, const Reduction reduction) {
  using Grid = ThreadGrid<T, kTransposed>;
  using State = typename Reduction::State;
  constexpr int kBatch = sizeof(T) == 16                           ? 2
                         : sizeof(typename Reduction::Weights) > 1 ? 4
                                                                   : 32 / sizeof(T);
  a.matrix.transposed = kTransposed;  // Now known to the compiler.
  const int top = static_cast<int>(blockIdx.x) * Grid::kRows;
  const int last_row = static_cast<int>(a.matrix.rows()) - 1;
  const Index columns = a.matrix.columns();

  int rows[kRowsPerThread];  // Past the edge, the last row is read again.
  for (int r = 0; r < kRowsPerThread; ++r)
    rows[r] = min(top + r * Grid::kDown + Grid::down(), last_row);
  State states[kRowsPerThread];
  Index column = Grid::across();
  for (; column + (kBatch - 1) * Grid::kAcross < columns; column += kBatch * Grid::kAcross) {
    add_entries<kBatch>(a, reduction, rows, static_cast<int>(column), Grid::kAcross, states);
  }
  for (; column < columns; column += Grid::kAcross) {
    add_entries<1>(a, reduction, rows, static_cast<int>(column), Grid::kAcross, states);
  }

  // Merge within each warp, and then the warps that shared a row.
  constexpr int kParts = kTransposed ? kWarps : 1;
  auto* const parts = cuda::dynamic_shared<State[Grid::kRows]>();
#pragma unroll
  for (int r = 0; r < kRowsPerThread; ++r) {
    for (int distance = kWarpSize / 2; distance >= Grid::kLaneDistance; distance /= 2) {
      reduction.merge(states[r], cuda::shuffle_down(states[r], distance));
    }
    if (cuda::lane_id() < Grid::kLaneDistance) {
      parts[cuda::warp_id() % kParts][r * Grid::kDown + Grid::down()] = states[r];
    }
  }
  __syncthreads();
  const int row = static_cast<int>(threadIdx.x);
  if (row >= Grid::kRows || top + row > last_row) return;
  State state = parts[0][row];
  for (int part = 1; part < kParts; ++part) reduction.merge(state, parts[part][row]);
  reduction.store(state, top + row);
}

template <bool kTransposed, class T, class Reduction>
void launch_reduction(cuda::Backend& backend, Scaled<T> a, Reduction reduction) {
  constexpr int kRows = ThreadGrid<T, kTransposed>::kRows;
  cuda::launch(backend, "reduce_few_rows", reduce_few_rows<T, Reduction, kTransposed>,
               {core::divide_up(a.matrix.rows(), kRows), kThreads,
                sizeof(typename Reduction::State[kWarps][kRows])},
               a, reduction);
}

}  // namespace

template <class T, class Reduction>
void reduce_rows(cuda::Backend& backend, Scaled<T> a, Reduction reduction) {
  if (a.matrix.transposed) {
    launch_reduction<true>(backend, native(a), native_reduction(reduction));
  } else {
    launch_reduction<false>(backend, native(a), native_reduction(reduction));
  }
}

#define PIVOTRY_INSTANTIATE(T)                                                \
  template void reduce_rows(cuda::Backend&, Scaled<T>, BalancingExponent<T>); \
  template void reduce_rows(cuda::Backend&, Scaled<T>, RowNorm<T>);           \
  template void reduce_rows(cuda::Backend&, Scaled<T>, ProbeProduct<T>);      \
  template void reduce_rows(cuda::Backend&, Scaled<T>, ClippedMoments<T>);    \
  template void reduce_rows(cuda::Backend&, Scaled<T>, TriangleResidual<T>);  \
  template void reduce_rows(cuda::Backend&, Scaled<T>, RowResidual<T>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
