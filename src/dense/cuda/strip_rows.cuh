// A thread's rows of a strip, the few columns that stay in registers from one pivot to the last.
//
// Rows are never exchanged in registers: a row only notes its new position, and is stored there at
// the end. Registers cannot be indexed at run time, so each step shifts a row one place to the left
// as it updates it, and the pivot column is always entry 0. The loop over steps then needs no
// unrolling, and stays in the instruction cache.
#pragma once

#include "core/scalar.hpp"
#include "cuda/warp.cuh"
#include "dense/cuda/pivot_search.cuh"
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

/// A thread's best row for the next pivot.
template <class T>
struct BestRow {
  Key key;
  int slot;
  int position;
  T head;
};

/// A row as a begun step leaves it: entry 0 is updated, and `factor` is to update the rest.
template <class T, int kWidth>
struct alignas(16) HalfUpdatedRow {
  T entries[kWidth];
  T factor;
};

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
      const unsigned all_taken = __ballot_sync(cuda::kAllLanes, static_cast<int>(taken));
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

  [[nodiscard]] __device__ BestRow<T> find_best_row(int column) const {
    BestRow<T> best{0, 0, positions_[0], entries_[0][0]};
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const Key key = positions_[r] >= column ? key_of(entries_[r][0]) : 0;
      if (key > best.key) best = {key, r, positions_[r], entries_[r][0]};
    }
    return best;
  }

  __device__ void copy_row(int slot, HalfUpdatedRow<T, kWidth>& row) const {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      if (r != slot) continue;
#pragma unroll
      for (int c = 0; c < kWidth; ++c) row.entries[c] = entries_[r][c];
      row.factor = factors_[r];
    }
  }

  /// Finds the multiple of the pivot row that clears `column` in each row, and subtracts it from
  /// the next column alone, which is all that the next pivot search needs.
  __device__ void begin_step(Form form, int column, const Candidate& pivot) {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const bool is_pivot = positions_[r] == pivot.position;
      const bool stays = is_pivot || (form == Form::lu && positions_[r] < column);
      const T multiplier = core::multiply(entries_[r][0], pivot.reciprocal);
      factors_[r] = stays ? T(0) : core::negate(multiplier);
      if (form == Form::lu) {
        finished_[r] = stays ? entries_[r][0] : multiplier;
      } else {
        finished_[r] = is_pivot ? T(1) : factors_[r];  // store() divides the row by its pivot.
      }
      entries_[r][0] = core::multiply_add(factors_[r], pivot.entries[1], entries_[r][1]);
      if (positions_[r] == column) positions_[r] = pivot.position;
      if (is_pivot) positions_[r] = column;
    }
  }

  /// Updates the other columns. The last entry, which the shift frees, takes the finished column.
  __device__ void finish_step(const Candidate& pivot) {
#pragma unroll
    for (int c = 2; c < kWidth; ++c) {
      const T entry = pivot.entries[c];
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        entries_[r][c - 1] = core::multiply_add(factors_[r], entry, entries_[r][c]);
      }
    }
#pragma unroll
    for (int r = 0; r < kRows; ++r) entries_[r][kWidth - 1] = finished_[r];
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
  // Of the step that was begun.
  T factors_[kRows] = {};
  T finished_[kRows] = {};
};

}  // namespace pivotry::dense::gpu
