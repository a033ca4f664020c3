// The executor of lp/simplex/pivoting.hpp on the GPU. Each block owns a share of the columns and
// of the inverse's rows, and a warp takes one at a time. What all need, such as the pivot row and
// the slots, each block keeps a copy of. A dual iteration is then two passes with a grid barrier
// after each.
#pragma once

#include "lp/simplex/cuda/block_vectors.cuh"
#include "lp/simplex/cuda/pivot_selection.cuh"

namespace pivotry::lp::gpu {

struct BlockShared : SelectionShared {
  double sums[kMostThreads];
  int unsorted_flips[kMostFlips];
  FlipList flips;
  SlotChange change;
};

class Executor : public PivotSelection {
 public:
  static constexpr bool kEstimatesWeights = false;

  __device__ Executor(const Arrays& arrays, const State& state, BlockShared& shared,
                      double* vectors)
      : PivotSelection(arrays, shared),
        arrays_(arrays),
        a_(arrays.a),
        s_(state),
        shared_(shared),
        v_(arrays.a, arrays.slots, vectors) {
    if (threadIdx.x == 0) shared_.change = {};
    __syncthreads();
  }

  __device__ void report(const Run& run) const {
    if (blockIdx.x != 0) return;
    by_threads(a_.rows, [&](int i) {
      arrays_.slots.row_at[i] = v_.slots().row_at[i];
      arrays_.slots.slot_of[i] = v_.slots().slot_of[i];
    });
    if (threadIdx.x == 0) *arrays_.report = {run, v_.active()};
  }

  __device__ void sync() {
    PivotSelection::sync([&] {
      if (shared_.change.any()) shared_.change.permute(v_.slots());
      shared_.change = {};
      shared_.flips.count = 0;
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

  template <class Visit>
  __device__ void revisit(int /*position*/, Visit visit) const {
    for_each_position(visit);
  }

  template <class Visit>
  __device__ void for_each_in_row(Visit visit) const {
    for_each_variable([&](int j) { visit(j, row_entry(j)); });
  }

  template <class Visit>
  __device__ void for_each_in_column(Visit visit) const {
    for_each_position([&](int i) { visit(i, column_entry(i)); });
  }

  /// The threads add their breakpoints all at once, so none can bound the step for another.
  [[nodiscard]] __device__ static double max_step() { return kInfinity; }

  [[nodiscard]] __device__ double row_entry(int j) const { return arrays_.row[j]; }
  [[nodiscard]] __device__ double column_entry(int i) const { return arrays_.column[i]; }
  [[nodiscard]] __device__ double weight(int i) const { return arrays_.weights[i]; }

  template <class Finish>
  __device__ void subtract_row(double step, const Swap& swap, Finish finish) const {
    for_each_in_row([&](int j, double alpha) {
      s_.reduced[j] -= step * alpha;
      if (j == swap.entering || j == swap.leaving) finish(j);
    });
  }

  __device__ void price(int position) {
    price(position, [](int, double) { return false; }, [](int, double) {});
  }

  template <class Wanted, class Visit>
  __device__ void price(int position, Wanted wanted, Visit visit) {
    const int leaving = s_.basic[position];
    v_.load_pivot_row(&arrays_.inverse(position, 0));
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
    by_last_threads(share_of(a_.rows), [&](int i) {
      record(a_.columns + i, -v_.entry_of(v_.pivot_row(), own_row, i));
    });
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
      by_threads(count, [&](int at) { record(first + at, shared_.sums[at]); });
    }
  }

  /// Sorts the flips by variable, since the order of the breakpoints is a matter of chance.
  template <class Chosen, class Change>
  __device__ double flip(Chosen chosen, Change change) {
    for_each_breakpoint([&](int, const Breakpoint& point) {
      if (chosen(point)) shared_.unsorted_flips[atomicAdd(&shared_.flips.count, 1)] = point.index;
    });
    __syncthreads();
    const int count = shared_.flips.count;
    by_threads(count, [&](int at) {
      const int j = shared_.unsorted_flips[at];
      const double amount = change(j);
      int order = 0;
      for (int other = 0; other < count; ++other) order += int{shared_.unsorted_flips[other] < j};
      shared_.flips.variables[order] = j;
      shared_.flips.changes[order] = amount;
      shared_.sums[order] = amount * row_entry(j);
      if (blockIdx.x == 0) s_.place[j] = amount > 0 ? Place::at_upper : Place::at_lower;
    });
    __syncthreads();
    double effect = 0;
    for (int at = cuda::lane_id(); at < count; at += cuda::kWarpSize) effect += shared_.sums[at];
    return sum_over_lanes(effect);
  }

  template <class Visit>
  __device__ void ftran_column(int j, Visit visit) {
    v_.load_column(j);
    __syncthreads();
    by_warps(share_of(a_.rows), [&](int i) {
      const double alpha = v_.times_column(&arrays_.inverse(i, 0), s_.basic[i] - a_.columns, j);
      if (cuda::lane_id() == 0) arrays_.column[i] = alpha;
    });
    __syncthreads();
    for_each_in_column(visit);
  }

  template <class Visit>
  __device__ void exchange(const Swap& swap, Visit visit) {
    const bool has_flips = shared_.flips.count > 0;
    v_.load_column(swap.entering, shared_.flips);
    if (threadIdx.x == 0) shared_.change = SlotChange(v_.slots(), swap, a_.columns);
    __syncthreads();

    const SlotChange& change = shared_.change;
    by_warps(share_of(a_.rows), [&](int i) {
      double* const row = &arrays_.inverse(i, 0);
      const int own_row = s_.basic[i] - a_.columns;
      const auto [alpha, flipped] = v_.times_both(row, own_row, swap.entering, has_flips);

      const bool is_pivot_row = i == swap.position;
      const bool changes = is_pivot_row || fabs(alpha) >= kNoise;
      const double multiple = changes ? (is_pivot_row ? -1 : alpha) / swap.pivot : 0;
      double norm =
          changes ? subtract(row, is_pivot_row ? 0 : 1, multiple, v_.pivot_row(), v_.active()) : 0;
      __syncwarp();
      if (cuda::lane_id() != 0) return;
      norm += change.finish_row(row, multiple) + (own_row >= 0 && !is_pivot_row ? 1 : 0);
      if (changes) arrays_.weights[i] = norm;
      visit(i, alpha, flipped, changes ? norm : weight(i));
    });
    if (a_.dense() && change.any()) {
      by_last_threads(share_of(a_.columns), [&](int j) {
        change.update_copy(&arrays_.active_columns(j, 0),
                           a_.values + a_.start(j) + max(swap.leaving - a_.columns, 0));
      });
    }
    v_.grow(change.growth());
  }

 private:
  __device__ void sum_dense_columns(int first, int count, int position, int leaving) const {
    by_warps({first, first + count}, [&](int j) {
      double sum = j == leaving ? 1 : 0;
      if (s_.place[j] != Place::basic || is_sampled(j, position)) {
        const double own = leaving < a_.columns ? 0 : a_.values[a_.start(j) + leaving - a_.columns];
        // The columns stream past, and the inverse keeps its place in the cache.
        sum = dot<true>(&arrays_.active_columns(j, 0), v_.pivot_row(), v_.active()) - own;
      }
      if (cuda::lane_id() == 0) shared_.sums[j - first] = sum;
    });
  }

  __device__ void sum_sparse_columns(int first, int count, int own_row) const {
    constexpr int kLanes = 8;
    by_threads((count * kLanes + cuda::kWarpSize - 1) & -cuda::kWarpSize, [&](int task) {
      const int at = task / kLanes;
      double sum = 0;
      const auto add = [&](int i, double value) {
        sum += value * v_.entry_of(v_.pivot_row(), own_row, i);
      };
      if (at < count) a_.for_each(first + at, add, task % kLanes, kLanes);
      sum = sum_over_lanes<kLanes>(sum);
      if (at < count && task % kLanes == 0) shared_.sums[at] = sum;
    });
  }

  const Arrays& arrays_;
  const ColumnsView& a_;
  const State& s_;
  BlockShared& shared_;
  BlockVectors v_;
};

}  // namespace pivotry::lp::gpu
