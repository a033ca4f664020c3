// Substitution with a small triangle, for many right-hand sides. It lies between two leaves of LU,
// where cuBLAS's three launches for 128 rows take three times as long.
#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "dense/cuda/native.cuh"
#include "dense/cuda/passes.hpp"
#include "dense/cuda/unit_lower.cuh"

namespace pivotry::dense::gpu {
namespace {

using cuda::kWarpSize;

constexpr int kWarps = 8;

// A warp takes kColumnsPerWarp columns of b, with row 32·slot + lane in each lane's slots. The
// triangle passes through shared memory 32 columns at a time, the next being loaded meanwhile.
template <class T, int kColumnsPerWarp>
__global__ void __launch_bounds__(kWarps* kWarpSize)
    substitute_columns(const core::Triangle triangle, const Block<const T> a, const Block<T> b) {
  constexpr int kSlots = kMaxSubstitutionRows<T> / kWarpSize;
  constexpr int kLines = kWarpSize / kWarps;  // Of each slot, for each warp to load.
  __shared__ T tile[kSlots * kWarpSize][kWarpSize + 1];
  const UnitLower<T> lower(triangle, a);
  const int lane = cuda::lane_id();
  const Index first_column = (Index{blockIdx.x} * kWarps + cuda::warp_id()) * kColumnsPerWarp;
  const auto for_each_unknown = [&](auto visit) {
#pragma unroll
    for (int slot = 0; slot < kSlots; ++slot) {
#pragma unroll
      for (int c = 0; c < kColumnsPerWarp; ++c) {
        const int row = slot * kWarpSize + lane;
        if (row < lower.size() && first_column + c < b.columns) {
          visit(slot, c, b(lower.place(row), first_column + c));
        }
      }
    }
  };
  T loaded[kSlots * kLines];
  const auto load_columns = [&](int slot) {
#pragma unroll
    for (int i = slot * kLines; i < kSlots * kLines; ++i) {
      loaded[i] = lower.below_diagonal(i * kWarps + cuda::warp_id(), slot * kWarpSize + lane);
    }
  };

  T x[kSlots][kColumnsPerWarp] = {};
  T scales[kSlots];
  load_columns(0);
  for_each_unknown([&](int slot, int c, T entry) { x[slot][c] = entry; });
#pragma unroll
  for (int slot = 0; slot < kSlots; ++slot) scales[slot] = lower.diagonal(slot * kWarpSize + lane);
#pragma unroll
  for (T& scale : scales) scale = core::reciprocal_or_zero(scale);

#pragma unroll
  for (int slot = 0; slot < kSlots; ++slot) {
    if (slot * kWarpSize >= lower.size()) break;
    __syncthreads();
#pragma unroll
    for (int i = slot * kLines; i < kSlots * kLines; ++i) {
      tile[i * kWarps + cuda::warp_id()][lane] =
          core::negate(core::multiply(loaded[i], scales[slot]));
    }
    __syncthreads();
    load_columns(slot + 1);
#pragma unroll 8
    for (int j = 0; j < kWarpSize; ++j) {
#pragma unroll
      for (int c = 0; c < kColumnsPerWarp; ++c) {
        const T known = cuda::shuffle(x[slot][c], j);
#pragma unroll
        for (int later = slot; later < kSlots; ++later) {
          x[later][c] = core::multiply_add(tile[later * kWarpSize + lane][j], known, x[later][c]);
        }
      }
    }
  }
  for_each_unknown(
      [&](int slot, int c, T& entry) { entry = core::multiply(x[slot][c], scales[slot]); });
}

template <int kColumnsPerWarp, class T>
void launch_substitution(cuda::Backend& backend, core::Triangle triangle, Block<const T> a,
                         Block<T> b) {
  cuda::launch(backend, "substitute_columns", substitute_columns<T, kColumnsPerWarp>,
               {core::divide_up(b.columns, Index{kWarps} * kColumnsPerWarp), kWarps * kWarpSize},
               triangle, a, b);
}

}  // namespace

// One column for each warp is the quickest while there are multiprocessors to spare. Beyond that,
// several share each read of the triangle.
template <class T>
void substitute(cuda::Backend& backend, core::Triangle triangle, Block<const T> a, Block<T> b) {
  const Index warps = Index{kWarps} * backend.limits().multiprocessors;
  if (b.columns <= warps) {
    launch_substitution<1>(backend, triangle, native(a), native(b));
  } else if (b.columns <= 2 * warps) {
    launch_substitution<2>(backend, triangle, native(a), native(b));
  } else {
    launch_substitution<4>(backend, triangle, native(a), native(b));
  }
}

#define PIVOTRY_INSTANTIATE(T) \
  template void substitute(cuda::Backend&, core::Triangle, Block<const T>, Block<T>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
