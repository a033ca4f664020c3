// What every block keeps its own copy of: the slots, and the vectors that its rows and columns are
// multiplied by, in the order of the slots. All threads of the block load together, and a barrier
// must follow.
#pragma once

#include "lp/simplex/cuda/kernels.hpp"
#include "lp/simplex/cuda/rows.cuh"

namespace pivotry::lp::gpu {

struct FlipList {
  int count;
  int variables[kMostFlips];
  double changes[kMostFlips];
};

class BlockVectors {
 public:
  [[nodiscard]] __host__ __device__ static std::size_t bytes(int rows) {
    return core::round_up(rows, 2) * (3 * sizeof(double) + 2 * sizeof(int));
  }

  __device__ BlockVectors(const ColumnsView& a, const Slots& start, double* memory)
      : a_(a), memory_(memory), length_((a.rows + 1) & ~1), active_(start.active) {
    by_threads(length_, [&](int i) {
      entering()[i] = flips()[i] = 0;
      if (i == a.rows) return;
      row_at()[i] = start.row_at[i];
      slot_of()[i] = start.slot_of[i];
    });
  }

  [[nodiscard]] __device__ Slots slots() const { return {row_at(), slot_of(), active_}; }
  [[nodiscard]] __device__ int active() const { return active_; }
  __device__ void grow(int slots) { active_ += slots; }

  [[nodiscard]] __device__ double* pivot_row() const { return memory_; }
  __device__ void load_pivot_row(const double* row) const {
    by_threads((active_ + 1) & ~1, [&](int slot) { return row[slot]; },
               [&](int slot, double entry) { pivot_row()[slot] = entry; });
  }

  /// A row of the inverse at row i of A. `own_row` is its logical's, or negative.
  [[nodiscard]] __device__ double entry_of(const double* row, int own_row, int i) const {
    const int slot = slot_of()[i];
    if (slot < active_) return row[slot];
    return i == own_row ? -1 : 0;
  }

  /// Loads column j of [A −I]. Only a dense one is worth a copy.
  __device__ void load_column(int j) const {
    if (j >= a_.columns || !a_.dense()) return;
    const double* const column = a_.values + a_.start(j);
    by_threads(
        a_.rows, [&](int i) { return column[i]; },
        [&](int i, double entry) { entering()[slot_of()[i]] = entry; });
  }

  /// Loads that column, and the sum of the flips' columns times their changes.
  __device__ void load_column(int j, const FlipList& list) const {
    if (list.count > 0 && a_.dense()) {
      load_dense_flips(list, j);
      return;
    }
    load_column(j);
    if (list.count > 0) load_sparse_flips(list);
  }

  /// For a warp: a row of the inverse times column j of [A −I], which was loaded.
  [[nodiscard]] __device__ double times_column(const double* row, int own_row, int j) const {
    if (j >= a_.columns) {
      const double entry = -entry_of(row, own_row, j - a_.columns);
      __syncwarp();  // Every lane has read it before any updates the row.
      return entry;
    }
    if (a_.dense()) return times_vector(row, own_row, entering());
    double sum = 0;
    a_.for_each(
        j, [&](int at, double value) { sum += value * entry_of(row, own_row, at); },
        cuda::lane_id(), cuda::kWarpSize);
    return sum_over_lanes(sum);
  }

  /// With that column and with the flips, in one pass if they are dense.
  [[nodiscard]] __device__ double2 times_both(const double* row, int own_row, int j,
                                              bool has_flips) const {
    if (!has_flips || !a_.dense()) {
      return {times_column(row, own_row, j), has_flips ? times_vector(row, own_row, flips()) : 0};
    }
    const double2 sums = dots(row, entering(), flips(), active_);
    if (own_row < 0) return sums;
    const int slot = slot_of()[own_row];
    return {sums.x - entering()[slot], sums.y - flips()[slot]};
  }

 private:
  [[nodiscard]] __device__ double* entering() const { return memory_ + length_; }
  [[nodiscard]] __device__ double* flips() const { return entering() + length_; }
  [[nodiscard]] __device__ int* row_at() const { return reinterpret_cast<int*>(flips() + length_); }
  [[nodiscard]] __device__ int* slot_of() const { return row_at() + length_; }

  // A thread takes kRows rows, so that the loads of several columns are on their way at once.
  __device__ void load_dense_flips(const FlipList& list, int j_entering) const {
    constexpr int kRows = 4;
    const auto entry = [&](int i, int j) {
      if (j >= a_.columns || i >= a_.rows) return j - a_.columns == i ? -1.0 : 0.0;
      return __ldg(a_.values + Index{j} * a_.rows + i);
    };
    for (int top = thread_id(); top < a_.rows; top += kRows * block_threads()) {
      double column[kRows];
      double sums[kRows] = {};
#pragma unroll
      for (int r = 0; r < kRows; ++r) column[r] = entry(top + r * block_threads(), j_entering);
      struct Entries {
        double of_row[kRows];
      };
      const auto load = [&](int at) {
        Entries entries;
#pragma unroll
        for (int r = 0; r < kRows; ++r) {
          entries.of_row[r] = entry(top + r * block_threads(), list.variables[at]);
        }
        return entries;
      };
      in_batches<4>(0, list.count, 1, load, [&](int at, const Entries& entries) {
#pragma unroll
        for (int r = 0; r < kRows; ++r) sums[r] = fma(list.changes[at], entries.of_row[r], sums[r]);
      });
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        const int i = top + r * block_threads();
        if (i >= a_.rows) break;
        entering()[slot_of()[i]] = column[r];
        flips()[slot_of()[i]] = sums[r];
      }
    }
  }

  // The columns take turns, so that each row's sum has a fixed order.
  __device__ void load_sparse_flips(const FlipList& list) const {
    by_threads(a_.rows, [&](int slot) { flips()[slot] = 0; });
    for (int at = 0; at < list.count; ++at) {
      __syncthreads();
      const int j = list.variables[at];
      const auto add = [&](int i, double value) {
        flips()[slot_of()[i]] += list.changes[at] * value;
      };
      if (j < a_.columns) {
        a_.for_each(j, add, thread_id(), block_threads());
      } else if (threadIdx.x == 0) {
        add(j - a_.columns, -1);
      }
    }
  }

  // A row of the inverse times a vector in the order of the slots, for a warp.
  [[nodiscard]] __device__ double times_vector(const double* row, int own_row,
                                               const double* v) const {
    const double sum = dot(row, v, active_);
    return own_row < 0 ? sum : sum - v[slot_of()[own_row]];
  }

  const ColumnsView& a_;
  double* memory_;
  int length_;
  int active_;
};

}  // namespace pivotry::lp::gpu
