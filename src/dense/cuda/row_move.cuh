// A panel's row exchanges, made all at once.
//
// Exchanges made in turn are a serial chain, but their net effect is simple. Step k's pivot row
// comes from some `source` row. If that lies below the panel's own rows, one of those, the
// `displaced` row, takes its place. No two steps share a row, so every step can move its rows
// independently.
#pragma once

#include "cuda/warp.cuh"
#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

/// The two are equal if the source is one of the panel's own rows.
struct RowMove {
  int source;
  int displaced;
};

/// Where the row that is at `position` after `count` steps was before them. The steps are those
/// from row `first` on, and none of their own rows may be `position`. For a whole warp.
template <class Step>
__device__ int trace_back(int position, const Step* steps, int first, int count) {
  for (int start = (count - 1) & -cuda::kWarpSize; start >= 0; start -= cuda::kWarpSize) {
    const int step = start + cuda::lane_id();
    const int partner = step < count ? steps[step].row : -1;
    unsigned earlier = cuda::kAllLanes;
    while (const unsigned hits = __ballot_sync(cuda::kAllLanes, partner == position) & earlier) {
      const int latest = 31 - __clz(static_cast<int>(hits));
      position = first + start + latest;
      earlier = (1U << latest) - 1;
    }
  }
  return position;
}

/// The move of one of the `count` steps. For a whole warp, and every lane gets it.
template <class Step>
__device__ RowMove trace_move(const Step* steps, int first, int count, int step) {
  const int source = trace_back(steps[step].row, steps, first, step);
  return {source, source < first + count ? source : trace_back(source, steps, first, count)};
}

/// Makes a move in up to kBatch · 32 columns, column_of(0) to column_of(count - 1), with all loads
/// in flight together. The pivot row goes to `pivot_row`, and the panel's row that is left over is
/// cleared. For a whole warp.
template <int kBatch, class T, class ColumnOf>
__device__ void make_move(Block<T> a, RowMove move, T* pivot_row, int count, ColumnOf column_of) {
  T* const source = &a(move.source, 0);
  T* const displaced = &a(move.displaced, 0);
  T from_source[kBatch];
  T from_displaced[kBatch];
#pragma unroll
  for (int i = 0; i < kBatch; ++i) {
    const int place = i * cuda::kWarpSize + cuda::lane_id();
    from_source[i] = place < count ? source[column_of(place)] : T(0);
    from_displaced[i] = place < count ? displaced[column_of(place)] : T(0);
  }
#pragma unroll
  for (int i = 0; i < kBatch; ++i) {
    const int place = i * cuda::kWarpSize + cuda::lane_id();
    if (place >= count) continue;
    pivot_row[column_of(place)] = from_source[i];
    source[column_of(place)] = from_displaced[i];
    displaced[column_of(place)] = T(0);
  }
}

}  // namespace pivotry::dense::gpu
