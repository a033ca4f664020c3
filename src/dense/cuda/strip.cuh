// The steps of a strip. They are one serial chain, so what counts is the time from one pivot to the
// next. Only what the next search needs is on that chain: every row's next entry, and the whole
// of one row in each block. The other entries are updated while the candidates travel.
#pragma once

#include "core/scalar.hpp"
#include "cuda/warp.cuh"
#include "dense/cuda/pivot_search.cuh"
#include "dense/cuda/strip_rows.cuh"
#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

/// core::reciprocal_or_zero. For real types it is Newton's iteration with no branch, which overlaps
/// the stores around it; a division would add its whole latency to every step.
template <class T>
__device__ T pivot_reciprocal(T x) {
  if constexpr (core::kIsComplex<T>) {
    return core::reciprocal_or_zero(x);
  } else {
    T guess = 0;
    if constexpr (sizeof(T) == 8) {
      asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
      const T error = fma(-x, guess, 1.0);
      guess = fma(guess, fma(error, error, error), guess);
    } else {
      asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    }
    return core::is_negligible(x) ? 0 : fma(guess, fma(-x, guess, T(1)), guess);
  }
}

/// A block's shared memory for the steps of a strip.
template <class T, int kWidth>
struct StripShared {
  Key keys[kLeafWarps];
  HalfUpdatedRow<T, kWidth> best_row;
  Candidate<T, kWidth> candidate;
  Step<T> steps[kWidth];
};

/// Entry c of a row as it stands, before the first step.
struct Unchanged {
  template <class T, int kWidth>
  __device__ T operator()(const HalfUpdatedRow<T, kWidth>& row, int c) const {
    return row.entries[c];
  }
};

/// Entry c of a row once the begun step is finished, if the row may yet be a pivot.
template <class T, int kWidth>
struct Finished {
  const Candidate<T, kWidth>& pivot;
  /// LU leaves the finished columns alone, which a pivot row does by holding zeros from here on.
  int live_entries;

  __device__ T operator()(const HalfUpdatedRow<T, kWidth>& row, int c) const {
    const int from = c == 0 ? 0 : min(c + 1, kWidth - 1);
    const T factor = row.factor;
    const T entry = row.entries[from];
    const T updated = core::multiply_add(factor, pivot.entries[from], entry);
    return c >= live_entries ? T(0) : c == 0 ? entry : c == kWidth - 1 ? factor : updated;
  }
};

/// Sends this block's best pivot for `column` to the team. For a whole block.
template <class T, int kRows, int kWidth, class Entry, class Team>
__device__ void propose(int column, const StripRows<T, kRows, kWidth>& rows, Entry entry,
                        Team& team, StripShared<T, kWidth>& shared) {
  const BestRow<T> own = rows.find_best_row(column);
  const Key warps_best = largest_with_lane(own.key);
  if (cuda::lane_id() == 0) shared.keys[cuda::warp_id()] = warps_best & ~kTieBits;
  __syncthreads();

  const Key key = cuda::lane_id() < kLeafWarps ? shared.keys[cuda::lane_id()] : 0;
  if (cuda::warp_id() == lane_of(largest_with_lane(key))) {
    if (cuda::lane_id() == lane_of(warps_best)) {
      rows.copy_row(own.slot, shared.best_row);
      shared.candidate.reciprocal = pivot_reciprocal(own.head);
      shared.candidate.key = own.key;
      shared.candidate.position = own.position;
    }
    __syncwarp();
    if (const int c = cuda::lane_id(); c < kWidth) {
      shared.candidate.entries[c] = entry(shared.best_row, c);
    }
  }
  __syncthreads();
  team.send(shared.candidate);
}

/// Runs a step for each of `columns`, on all threads of all blocks. Only the first `busy_warps` of
/// this block have rows. After each block's team.send(candidate), team.receive() returns the best
/// of them, which stays valid until the next receive().
template <class T, int kRows, int kWidth, class Team>
__device__ void eliminate_strip(Form form, Range columns, StripRows<T, kRows, kWidth>& rows,
                                int busy_warps, Team& team, StripShared<T, kWidth>& shared,
                                Pivot<T>* pivots) {
  const int first = static_cast<int>(columns.first);
  const int width = static_cast<int>(columns.size());
  propose(first, rows, Unchanged{}, team, shared);
#pragma unroll 1
  for (int step = 0; step < width; ++step) {
    const Candidate<T, kWidth>& pivot = team.receive();
    rows.begin_step(form, first + step, pivot);
    if (step + 1 < width) {
      const int live_entries = form == Form::lu ? kWidth - (step + 1) : kWidth;
      propose(first + step + 1, rows, Finished<T, kWidth>{pivot, live_entries}, team, shared);
    }
    if (cuda::warp_id() < busy_warps) rows.finish_step(pivot);
    if (threadIdx.x == kLeafThreads - 1) {
      shared.steps[step] = {pivot.entries[0], pivot.reciprocal, pivot.position};
    }
  }
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x < width) {
    pivots[first + threadIdx.x] = {shared.steps[threadIdx.x].value, shared.steps[threadIdx.x].row};
  }
}

/// What a leaf kernel is to do.
template <class T>
struct Leaf {
  Form form;
  Block<T> a;
  Range columns;
  Pivot<T>* pivots;
  Block<T> scratch;
  Index rows_per_block;

  /// The first row that takes part in eliminating `part` of the columns.
  [[nodiscard]] __host__ __device__ Index top(Range part) const {
    return form == Form::lu ? part.first : 0;
  }
  [[nodiscard]] __device__ Range block_rows() const {
    return Range{top(columns) + blockIdx.x * rows_per_block, a.rows}.head(rows_per_block);
  }
  [[nodiscard]] __device__ int busy_warps() const {
    return static_cast<int>(core::divide_up(block_rows().size(), cuda::kWarpSize));
  }
};

}  // namespace pivotry::dense::gpu
