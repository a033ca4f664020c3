// Elimination of a strip, a few columns that stay in registers from the first pivot to the last.
//
// Each thread holds kRows whole rows of the strip. Rows are never exchanged in registers: a row
// only notes its new position, and is stored there at the end. Registers cannot be indexed at run
// time, so each step shifts a row one place to the left as it updates it, and the pivot column is
// always entry 0. The loop then needs no unrolling, and stays in the instruction cache.
#pragma once

#include "core/scalar.hpp"
#include "cuda/warp.cuh"
#include "dense/cuda/election.cuh"
#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

/// A step that is done. Every block keeps all of the strip's.
template <class T>
struct Step {
  T value;
  T reciprocal;
  int row;
};

/// One warp's rows on their way between global memory, where lanes run along a row, and registers,
/// where they run down a column. The extra entry spreads a column over the banks.
template <class T, int kWidth>
using WarpTile = T[cuda::kWarpSize][kWidth + 1];

/// core::reciprocal_or_zero. For real types it is Newton's iteration with no branch, which the
/// compiler overlaps with the row's update; a division would add its whole latency to every step.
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
    T result = core::is_negligible(x) ? 0 : fma(guess, fma(-x, guess, T(1)), guess);
    // Or the compiler would put all this off until the one lane that needs it is known.
    if constexpr (sizeof(T) == 8) {
      asm volatile("" : "+d"(result));
    } else {
      asm volatile("" : "+f"(result));
    }
    return result;
  }
}

template <class T, int kRows, int kWidth>
class StripRows {
 public:
  using Candidate = gpu::Candidate<T, kWidth>;

  /// Loads `columns` of this block's `rows`, leaving out those above `top`. For a whole warp.
  __device__ StripRows(Block<T> a, Range rows, Index top, Range columns,
                       WarpTile<T, kWidth>& tile) {
    const int lane = cuda::lane_id();
    const bool has_column = tile_column() < columns.size();
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const Index first_row = rows.first + r * kLeafThreads + cuda::warp_id() * cuda::kWarpSize;
      const bool taken = first_row + lane >= top && first_row + lane < rows.last;
      positions_[r] = taken ? static_cast<int>(first_row + lane) : kAbsent;
      const unsigned all_taken = __ballot_sync(cuda::kAllLanes, taken);
      const unsigned wanted = has_column ? all_taken >> tile_row(0) : 0;
      const T* next = &a(first_row + tile_row(0), columns.first + tile_column());
#pragma unroll
      for (int i = 0; i < kWidth; ++i, next += kRowsAtOnce * a.stride) {
        entries_[r][i] = (wanted >> (i * kRowsAtOnce) & 1) != 0 ? *next : T(0);
      }
    }
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
#pragma unroll
      for (int i = 0; i < kWidth; ++i) tile[tile_row(i)][tile_column()] = entries_[r][i];
      __syncwarp();
#pragma unroll
      for (int c = 0; c < kWidth; ++c) entries_[r][c] = tile[lane][c];
      __syncwarp();
    }
  }

  /// Writes this warp's best pivot for `column` to `nominee`. For a whole warp.
  __device__ void nominate(int column, Candidate& nominee) const {
    Key key = 0;
    int best = 0;
    T head = entries_[0][0];
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const Key row_key = positions_[r] >= column ? key_of(entries_[r][0]) : 0;
      if (row_key > key) {
        key = row_key;
        best = r;
        head = entries_[r][0];
      }
    }
    const T reciprocal = pivot_reciprocal(head);
    if (cuda::lane_id() != lane_of_largest(key)) return;
    nominee.reciprocal = reciprocal;
    nominee.key = key;
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      if (r != best) continue;
      nominee.position = positions_[r];
#pragma unroll
      for (int c = 0; c < kWidth; ++c) nominee.entries[c] = entries_[r][c];
    }
  }

  /// Subtracts from each row the multiple of the pivot row that clears `column`. The last entry,
  /// which the shift frees, takes the finished column.
  __device__ void eliminate(Form form, int column, const Candidate& pivot) {
    T factors[kRows];
    T finished[kRows];
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const bool is_pivot = positions_[r] == pivot.position;
      const bool stays = is_pivot || (form == Form::lu && positions_[r] < column);
      const T multiplier = core::multiply(entries_[r][0], pivot.reciprocal);
      factors[r] = stays ? T(0) : core::negate(multiplier);
      if (form == Form::lu) {
        finished[r] = stays ? entries_[r][0] : multiplier;
      } else {
        finished[r] = is_pivot ? T(1) : factors[r];  // store() divides the pivot row by its pivot.
      }
      if (positions_[r] == column) positions_[r] = pivot.position;
      if (is_pivot) positions_[r] = column;
    }
#pragma unroll
    for (int c = 1; c < kWidth; ++c) {
      const T entry = pivot.entries[c];
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        entries_[r][c - 1] = core::multiply_add(factors[r], entry, entries_[r][c]);
      }
    }
#pragma unroll
    for (int r = 0; r < kRows; ++r) entries_[r][kWidth - 1] = finished[r];
  }

  /// Stores each row at its new position, after a step for each of `columns`. For a whole warp.
  __device__ void store(Form form, Block<T> a, Range columns, const Step<T>* steps,
                        WarpTile<T, kWidth>& tile) const {
    const Index column = columns.last - kWidth + tile_column();  // The last one is now at the end.
    T* const top = &a(0, column);
    const int stride = static_cast<int>(a.stride);
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const bool divide = form == Form::gauss_jordan && positions_[r] >= columns.first &&
                          positions_[r] < columns.last;
      const T scale = divide ? steps[positions_[r] - columns.first].reciprocal : T(1);
#pragma unroll
      for (int c = 0; c < kWidth; ++c) {
        tile[cuda::lane_id()][c] = core::multiply(entries_[r][c], scale);
      }
      __syncwarp();
      int rows[kWidth];
      T swept[kWidth];
#pragma unroll
      for (int i = 0; i < kWidth; ++i) {
        rows[i] = __shfl_sync(cuda::kAllLanes, positions_[r], tile_row(i));
        swept[i] = tile[tile_row(i)][tile_column()];
      }
#pragma unroll
      for (int i = 0; i < kWidth; ++i) {
        if (rows[i] != kAbsent && column >= columns.first) top[Index{rows[i]} * stride] = swept[i];
      }
      __syncwarp();
    }
  }

 private:
  static constexpr int kAbsent = -1;
  static constexpr int kRowsAtOnce = cuda::kWarpSize / kWidth;

  // Where a lane's i-th entry lies when the warp sweeps its tile row by row.
  __device__ static int tile_row(int i) { return i * kRowsAtOnce + cuda::lane_id() / kWidth; }
  __device__ static int tile_column() { return cuda::lane_id() % kWidth; }

  T entries_[kRows][kWidth];
  int positions_[kRows];
};

/// A block's shared memory for the steps of a strip.
template <class T, int kWidth>
struct StripShared {
  // A warp may nominate for the next step while another still sends this step's candidate.
  Candidate<T, kWidth> nominees[2][kLeafWarps];
  Step<T> steps[kWidth];
};

/// Runs a step for each of `columns`, on all threads of all blocks. Only the first `busy_warps` of
/// this block have rows. team.elect(candidate, live_entries) returns the best of all blocks'
/// candidates.
template <class T, int kRows, int kWidth, class Team>
__device__ void eliminate_strip(Form form, Range columns, StripRows<T, kRows, kWidth>& rows,
                                int busy_warps, Team& team, StripShared<T, kWidth>& shared,
                                Pivot<T>* pivots) {
  const int warp = cuda::warp_id();
  const int first = static_cast<int>(columns.first);
  const int width = static_cast<int>(columns.size());
  if (warp < busy_warps) rows.nominate(first, shared.nominees[0][warp]);
#pragma unroll 1
  for (int step = 0; step < width; ++step) {
    __syncthreads();
    // LU leaves the finished columns alone, which the pivot row does by holding zeros there.
    const int live_entries = form == Form::lu ? kWidth - step : kWidth;
    const auto& pivot = team.elect(best_of(shared.nominees[step % 2], busy_warps), live_entries);
    if (warp < busy_warps) {
      rows.eliminate(form, first + step, pivot);
      rows.nominate(first + step + 1, shared.nominees[(step + 1) % 2][warp]);
    }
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
  /// A block past the last row still needs one warp to nominate nobody.
  [[nodiscard]] __device__ int busy_warps() const {
    const auto rows = static_cast<int>(block_rows().size());
    return min(max((rows + cuda::kWarpSize - 1) / cuda::kWarpSize, 1), kLeafWarps);
  }
};

}  // namespace pivotry::dense::gpu
