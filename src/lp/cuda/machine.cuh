// The machine of lp/iterations.hpp on the GPU. Each block owns a share of the columns and of the
// inverse's rows, and a warp takes one at a time. What all need, such as the pivot row and the
// slots, each block keeps a copy of. A dual iteration is then two passes with a meeting after each.
#pragma once

#include "lp/cuda/meeting.cuh"
#include "lp/cuda/rows.cuh"

namespace pivotry::lp::gpu {

inline constexpr int kMostThreads = 1024;

struct BlockRoom : MeetingRoom {
  double sums[kMostThreads];
  int flip_count;
  int unsorted_flips[kMostFlips];
  int flip_variables[kMostFlips];
  double flip_changes[kMostFlips];
  SlotChange change;
};

/// A block's own vectors, each with an entry for every slot.
class BlockVectors {
 public:
  [[nodiscard]] __host__ __device__ static std::size_t bytes(int rows) {
    return core::round_up(rows, 2) * (3 * sizeof(double) + 2 * sizeof(int));
  }

  __device__ BlockVectors(double* memory, int rows) : memory_(memory), length_((rows + 1) & ~1) {}

  [[nodiscard]] __device__ double* pivot_row() const { return memory_; }
  [[nodiscard]] __device__ double* entering() const { return memory_ + length_; }
  [[nodiscard]] __device__ double* flips() const { return entering() + length_; }
  [[nodiscard]] __device__ int* row_at() const { return reinterpret_cast<int*>(flips() + length_); }
  [[nodiscard]] __device__ int* slot_of() const { return row_at() + length_; }

 private:
  double* memory_;
  int length_;
};

class Machine : public Meeting {
 public:
  __device__ Machine(const Arrays& arrays, const State& state, BlockRoom& room, double* vectors)
      : Meeting(arrays, room),
        arrays_(arrays),
        a_(arrays.a),
        s_(state),
        room_(room),
        v_(vectors, state.rows),
        active_(arrays.slots.active) {
    in_block((a_.rows + 1) & ~1, [&](int i) {
      v_.entering()[i] = v_.flips()[i] = 0;
      if (i == a_.rows) return;
      v_.row_at()[i] = arrays.slots.row_at[i];
      v_.slot_of()[i] = arrays.slots.slot_of[i];
    });
    if (threadIdx.x == 0) room_.change = {};
    __syncthreads();
  }

  __device__ void report(const Run& run) const {
    if (blockIdx.x != 0) return;
    in_block(a_.rows, [&](int i) {
      arrays_.slots.row_at[i] = v_.row_at()[i];
      arrays_.slots.slot_of[i] = v_.slot_of()[i];
    });
    if (threadIdx.x == 0) *arrays_.report = {run, active_};
  }

  __device__ void meet() {
    Meeting::meet([&] {
      if (room_.change.any()) room_.change.permute(slots());
      room_.change = {};
      room_.flip_count = 0;
    });
  }

  template <class Visit>
  __device__ void for_each_variable(Visit visit) const {
    by_last_threads(share_of(s_.variables), visit);
  }

  template <class Visit>
  __device__ void for_each_position(Visit visit) const {
    by_last_threads(share_of(a_.rows), visit);
  }

  [[nodiscard]] __device__ double row_entry(int j) const { return arrays_.row[j]; }
  [[nodiscard]] __device__ double column_entry(int i) const { return arrays_.column[i]; }
  [[nodiscard]] __device__ double weight(int i) const { return arrays_.weights[i]; }

  template <class Wanted, class Visit>
  __device__ void price(int position, Wanted wanted, Visit visit) {
    const int leaving = s_.basic[position];
    const double* const row = &arrays_.inverse(position, 0);
    in_block((active_ + 1) & ~1, [&](int slot) { v_.pivot_row()[slot] = row[slot]; });
    __syncthreads();

    const auto record = [&](int j, double alpha) {
      if (s_.place[j] == Place::basic) {
        note_error(alpha - (j == leaving ? 1 : 0));
        alpha = 0;
      }
      arrays_.row[j] = alpha;
      if (wanted(j, alpha)) visit(j, alpha);
    };
    const int own_row = leaving - a_.columns;
    by_last_threads(share_of(a_.rows),
                    [&](int i) { record(a_.columns + i, -entry_of(v_.pivot_row(), own_row, i)); });
    const Share columns = share_of(a_.columns);
    for (int first = columns.first; first < columns.last; first += kMostThreads) {
      const int count = min(kMostThreads, columns.last - first);
      if (first != columns.first) __syncthreads();
      if (a_.dense()) {
        sum_dense_columns(first, count, position, leaving);
      } else {
        sum_sparse_columns(first, count, own_row);
      }
      __syncthreads();
      in_block(count, [&](int at) { record(first + at, room_.sums[at]); });
    }
  }

  /// Sorts the flips by variable, since the order of the breakpoints is a matter of chance.
  template <class Chosen, class Change>
  __device__ double flip(Chosen chosen, Change change) {
    for_each_breakpoint([&](int, const Breakpoint& point) {
      if (chosen(point)) room_.unsorted_flips[atomicAdd(&room_.flip_count, 1)] = point.index;
    });
    __syncthreads();
    const int count = room_.flip_count;
    in_block(count, [&](int at) {
      const int j = room_.unsorted_flips[at];
      const double amount = change(j);
      int order = 0;
      for (int other = 0; other < count; ++other) order += int{room_.unsorted_flips[other] < j};
      room_.flip_variables[order] = j;
      room_.flip_changes[order] = amount;
      room_.sums[order] = amount * row_entry(j);
      if (blockIdx.x == 0) s_.place[j] = amount > 0 ? Place::at_upper : Place::at_lower;
    });
    __syncthreads();
    double effect = 0;
    for (int at = cuda::lane_id(); at < count; at += cuda::kWarpSize) effect += room_.sums[at];
    return sum_over_lanes(effect);
  }

  template <class Visit>
  __device__ void solve_column(int j, Visit visit) {
    load_column(j);
    __syncthreads();
    by_warps(share_of(a_.rows), [&](int i) {
      const double alpha = times_column(i, s_.basic[i] - a_.columns, j);
      if (cuda::lane_id() == 0) arrays_.column[i] = alpha;
    });
    __syncthreads();
    for_each_position([&](int i) { visit(i, column_entry(i)); });
  }

  template <class Visit>
  __device__ void exchange(const Swap& swap, Visit visit) {
    const bool has_flips = room_.flip_count > 0;
    load_column(swap.entering);
    if (has_flips) load_flips();
    if (threadIdx.x == 0) room_.change = SlotChange(slots(), swap, a_.columns);
    __syncthreads();

    const SlotChange& change = room_.change;
    by_warps(share_of(a_.rows), [&](int i) {
      double* const row = &arrays_.inverse(i, 0);
      const int own_row = s_.basic[i] - a_.columns;
      const double alpha = times_column(i, own_row, swap.entering);
      const double flipped = has_flips ? times_vector(i, own_row, v_.flips()) : 0;

      const bool is_pivot_row = i == swap.position;
      const bool changes = is_pivot_row || fabs(alpha) >= kNoise;
      const double multiple = changes ? (is_pivot_row ? -1 : alpha) / swap.pivot : 0;
      double norm =
          changes ? subtract(row, is_pivot_row ? 0 : 1, multiple, v_.pivot_row(), active_) : 0;
      __syncwarp();
      if (cuda::lane_id() != 0) return;
      norm += change.finish_row(row, multiple) + (own_row >= 0 && !is_pivot_row ? 1 : 0);
      if (changes) arrays_.weights[i] = norm;
      visit(i, alpha, flipped, changes ? norm : weight(i));
    });
    if (a_.dense() && change.any()) {
      by_last_threads(share_of(a_.columns), [&](int j) {
        change.update_copy(&arrays_.active_columns(j, 0), a_.values + a_.start(j) + max(swap.leaving - a_.columns, 0));
      });
    }
    active_ += change.growth();
  }

 private:
  struct Share {
    int first;
    int last;
  };

  __device__ static Share share_of(int count) {
    const int size = (count + static_cast<int>(gridDim.x) - 1) / static_cast<int>(gridDim.x);
    const int first = static_cast<int>(blockIdx.x) * size;
    return {first, min(first + size, count)};
  }

  template <class Body>
  __device__ static void in_block(int count, Body body) {
    for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x))
      body(i);
  }

  // The last warps are the likeliest to have no row or column to work on meanwhile.
  template <class Body>
  __device__ static void by_last_threads(Share share, Body body) {
    const auto threads = static_cast<int>(blockDim.x);
    const int first = share.first + threads - 1 - static_cast<int>(threadIdx.x);
    for (int i = first; i < share.last; i += threads) body(i);
  }

  template <class Body>
  __device__ static void by_warps(Share share, Body body) {
    const int warps = static_cast<int>(blockDim.x) / cuda::kWarpSize;
    for (int i = share.first + cuda::warp_id(); i < share.last; i += warps) body(i);
  }

  [[nodiscard]] __device__ Slots slots() const { return {v_.row_at(), v_.slot_of(), active_}; }

  // A row of the inverse at row i of A. `own_row` is its logical's, or negative.
  [[nodiscard]] __device__ double entry_of(const double* row, int own_row, int i) const {
    const int slot = v_.slot_of()[i];
    if (slot < active_) return row[slot];
    return i == own_row ? -1 : 0;
  }

  __device__ void sum_dense_columns(int first, int count, int position, int leaving) const {
    by_warps({first, first + count}, [&](int j) {
      double sum = j == leaving ? 1 : 0;
      if (s_.place[j] != Place::basic || is_sampled(j, position)) {
        const double own = leaving < a_.columns ? 0 : a_.values[a_.start(j) + leaving - a_.columns];
        sum = dot(&arrays_.active_columns(j, 0), v_.pivot_row(), active_) - own;
      }
      if (cuda::lane_id() == 0) room_.sums[j - first] = sum;
    });
  }

  __device__ void sum_sparse_columns(int first, int count, int own_row) const {
    constexpr int kLanes = 8;
    in_block((count * kLanes + cuda::kWarpSize - 1) & -cuda::kWarpSize, [&](int task) {
      const int at = task / kLanes;
      double sum = 0;
      const auto add = [&](int i, double value) {
        sum += value * entry_of(v_.pivot_row(), own_row, i);
      };
      if (at < count) a_.for_each(first + at, add, task % kLanes, kLanes);
      sum = sum_over_lanes<kLanes>(sum);
      if (at < count && task % kLanes == 0) room_.sums[at] = sum;
    });
  }

  // Only a dense column is worth a copy.
  __device__ void load_column(int j) const {
    if (j >= a_.columns || !a_.dense()) return;
    const double* const column = a_.values + a_.start(j);
    in_block(a_.rows, [&](int i) { v_.entering()[v_.slot_of()[i]] = column[i]; });
  }

  // The sum of the flips' columns times their changes.
  __device__ void load_flips() const {
    const int count = room_.flip_count;
    in_block(a_.rows, [&](int i) {
      double sum = 0;
#pragma unroll 4
      for (int at = 0; at < (a_.dense() ? count : 0); ++at) {
        const int j = room_.flip_variables[at];
        const double logical = j - a_.columns == i ? -1 : 0;
        sum +=
            room_.flip_changes[at] * (j < a_.columns ? a_.values[Index{j} * a_.rows + i] : logical);
      }
      v_.flips()[v_.slot_of()[i]] = sum;
    });
    for (int at = 0; at < (a_.dense() ? 0 : count); ++at) {
      __syncthreads();
      const int j = room_.flip_variables[at];
      const auto add = [&](int i, double value) {
        v_.flips()[v_.slot_of()[i]] += room_.flip_changes[at] * value;
      };
      if (j < a_.columns) {
        a_.for_each(j, add, static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x));
      } else if (threadIdx.x == 0) {
        add(j - a_.columns, -1);
      }
    }
  }

  // Row i of the inverse times a vector in the order of the slots, for a warp.
  [[nodiscard]] __device__ double times_vector(int i, int own_row, const double* v) const {
    const double sum = dot(&arrays_.inverse(i, 0), v, active_);
    return own_row < 0 ? sum : sum - v[v_.slot_of()[own_row]];
  }

  // The same for column j of [A −I], after load_column(j).
  [[nodiscard]] __device__ double times_column(int i, int own_row, int j) const {
    const double* const row = &arrays_.inverse(i, 0);
    if (j >= a_.columns) {
      const double entry = -entry_of(row, own_row, j - a_.columns);
      __syncwarp();  // Every lane has read it before any updates the row.
      return entry;
    }
    if (a_.dense()) return times_vector(i, own_row, v_.entering());
    double sum = 0;
    a_.for_each(
        j, [&](int at, double value) { sum += value * entry_of(row, own_row, at); },
        cuda::lane_id(), cuda::kWarpSize);
    return sum_over_lanes(sum);
  }

  const Arrays& arrays_;
  const ColumnsView& a_;
  const State& s_;
  BlockRoom& room_;
  BlockVectors v_;
  int active_;
};

}  // namespace pivotry::lp::gpu
