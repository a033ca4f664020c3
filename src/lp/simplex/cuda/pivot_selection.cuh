// The grid-wide reductions that select a pivot: the argmax of pricing, and the bound-flipping and
// Harris ratio tests of lp/simplex/ratio_test.hpp.
//
// Threads append their breakpoints to one list in global memory. After a grid barrier every block
// makes the whole ratio test for itself, which is quicker than a second barrier. It adds the drops
// of the dual objective's slope into a histogram by ratio, and a prefix sum of that finds the
// bucket in which the slope reaches zero.
#pragma once

#include <cooperative_groups.h>

#include "lp/simplex/cuda/kernels.hpp"
#include "lp/simplex/cuda/shares.cuh"

namespace pivotry::lp::gpu {

__device__ inline std::uint64_t warp_max(std::uint64_t key) {
  const unsigned high = cuda::warp_max(static_cast<unsigned>(key >> 32));
  const unsigned low = cuda::warp_max(key >> 32 == high ? static_cast<unsigned>(key) : 0);
  return std::uint64_t{high} << 32 | low;
}

/// The sum over this lane and those before it.
__device__ inline unsigned warp_prefix_sum(unsigned value) {
#pragma unroll
  for (int distance = 1; distance < cuda::kWarpSize; distance *= 2) {
    const unsigned before = __shfl_up_sync(cuda::kAllLanes, value, distance);
    if (cuda::lane_id() >= distance) value += before;
  }
  return value;
}

struct Keyed {
  std::uint64_t key = 0;
  int at = -1;
};

/// A block's shared memory.
struct SelectionShared {
  /// This block's part of the open reduction, and the whole grid's result of the last.
  Reduction of_block;
  Reduction of_grid;
  /// Each warp's best. The two sets take turns, so a reduction needs only one barrier.
  std::uint64_t keys[2][cuda::kWarpSize];
  int places[2][cuda::kWarpSize];
  /// The histogram of the slope's drops, and its sums over groups of 32 buckets.
  unsigned bucket_drops[kBuckets];
  unsigned group_drops[cuda::kWarpSize];
};

/// All threads of the grid make the same calls, but for offer_candidate(), add_breakpoint() and
/// note_error().
class PivotSelection {
 public:
  __device__ PivotSelection(const Arrays& arrays, SelectionShared& shared)
      : arrays_(arrays), shared_(shared) {
    if (threadIdx.x == 0) shared.of_block = {};
  }

  __device__ void offer_candidate(int /*index*/, Rank candidate) {
    best_ = candidate > best_ ? candidate : best_;
  }
  [[nodiscard]] __device__ Rank best_candidate() const { return shared_.of_grid.best; }

  __device__ void note_error(double error) {
    raise(shared_.of_block.row_error, fabsf(static_cast<float>(error)));
  }
  [[nodiscard]] __device__ double row_error(int /*position*/, int /*entering*/) const {
    return shared_.of_grid.row_error;
  }

  __device__ void add_breakpoint(const Breakpoint& point, std::uint32_t drop) const {
    const int at = atomicAdd(&arrays_.reductions[buffer_].breakpoints, 1);
    arrays_.breakpoints[at] = point;
    arrays_.slope_drops[at] = drop;
  }

  [[nodiscard]] __device__ Breakpoint breakpoint(int at) const { return arrays_.breakpoints[at]; }

  template <class Visit>
  __device__ void for_each_breakpoint(Visit visit) const {
    by_threads(shared_.of_grid.breakpoints, [&](int at) { return breakpoint(at); }, visit);
  }

  template <class Key>
  __device__ std::uint64_t largest(Key key) {
    return best_by(key).key;
  }

  template <class Key>
  __device__ int find_best(Key key) {
    return best_by(key).at;
  }

  /// The buckets are 32 groups of 32. One scan finds the group, and another the bucket.
  __device__ int first_bucket_not_passed() {
    constexpr int kGroup = cuda::kWarpSize;
    static_assert(kBuckets == kGroup * kGroup);
    const auto load = [&](int at) { return BucketTerm{breakpoint(at), arrays_.slope_drops[at]}; };
    by_threads(shared_.of_grid.breakpoints, load, [&](int, const BucketTerm& term) {
      unsigned* const sum = &shared_.bucket_drops[bucket_of(term.point)];
      // A full bucket stays as it is, so it cannot wrap.
      if (atomicAdd(sum, term.drop) >= kWholeSlope) atomicSub(sum, term.drop);
    });
    __syncthreads();
    for (unsigned bucket = threadIdx.x; bucket < kBuckets; bucket += blockDim.x) {
      const unsigned sum = warp_prefix_sum(shared_.bucket_drops[bucket]);
      shared_.bucket_drops[bucket] = sum;
      if (cuda::lane_id() == kGroup - 1) shared_.group_drops[bucket / kGroup] = sum;
    }
    __syncthreads();

    const unsigned group_drop = shared_.group_drops[cuda::lane_id()];
    const unsigned through = warp_prefix_sum(group_drop);
    const int group = __popc(cuda::ballot(through < kWholeSlope));
    if (group == kGroup) return kBuckets;
    const unsigned total_drop = cuda::shuffle(through - group_drop, group) +
                                shared_.bucket_drops[group * kGroup + cuda::lane_id()];
    const bool passes_any = cuda::ballot(total_drop > 0 && total_drop < kWholeSlope) != 0 ||
                            cuda::shuffle(through - group_drop, group) > 0;
    const int within = __popc(cuda::ballot(total_drop < kWholeSlope));
    return passes_any ? group * kGroup + within : 0;
  }

 protected:
  /// A grid barrier, which completes the reduction. One thread of each block calls `on_arrival`,
  /// once its block has arrived.
  template <class OnArrival>
  __device__ void sync(OnArrival on_arrival) {
    best_ = warp_max(best_);
    if (cuda::lane_id() == 0 && best_ != kNoCandidate) atomicMax(&shared_.of_block.best, best_);
    best_ = kNoCandidate;
    __syncthreads();

    Reduction& reduction = arrays_.reductions[buffer_];
    buffer_ = buffer_ + 1 == kReductionBuffers ? 0 : buffer_ + 1;
    if (threadIdx.x == 0) {
      if (shared_.of_block.best != kNoCandidate) atomicMax(&reduction.best, shared_.of_block.best);
      if (shared_.of_block.row_error != 0) raise(reduction.row_error, shared_.of_block.row_error);
      if (blockIdx.x == 0) arrays_.reductions[buffer_] = {};
      shared_.of_block = {};
      on_arrival();
    }
    for (unsigned bucket = threadIdx.x; bucket < kBuckets; bucket += blockDim.x) {
      shared_.bucket_drops[bucket] = 0;
    }
    cooperative_groups::this_grid().sync();
    if (threadIdx.x == 0) shared_.of_grid = reduction;
    __syncthreads();
  }

 private:
  struct BucketTerm {
    Breakpoint point;
    unsigned drop;
  };

  // Non-negative floats are ordered as their bits are, with NaN above them all.
  __device__ static void raise(float& largest, float value) {
    atomicMax(reinterpret_cast<unsigned*>(&largest), __float_as_uint(value));
  }

  __device__ static Keyed warp_best(Keyed ours) {
    const std::uint64_t key = warp_max(ours.key);
    const int lane = __ffs(static_cast<int>(cuda::ballot(ours.key == key))) - 1;
    return {key, cuda::shuffle(ours.at, lane)};
  }

  template <class Key>
  __device__ Keyed best_by(Key key) {
    Keyed best;
    for_each_breakpoint([&](int at, const Breakpoint& point) {
      if (const std::uint64_t ours = key(point); ours > best.key) best = {ours, at};
    });
    best = warp_best(best);
    turn_ ^= 1;
    if (cuda::lane_id() == 0) {
      shared_.keys[turn_][cuda::warp_id()] = best.key;
      shared_.places[turn_][cuda::warp_id()] = best.at;
    }
    __syncthreads();
    const int warp = cuda::lane_id();
    const bool exists = warp * cuda::kWarpSize < static_cast<int>(blockDim.x);
    return warp_best(exists ? Keyed{shared_.keys[turn_][warp], shared_.places[turn_][warp]}
                            : Keyed{});
  }

  const Arrays& arrays_;
  SelectionShared& shared_;
  Rank best_ = kNoCandidate;
  int buffer_ = 0;
  int turn_ = 0;
};

}  // namespace pivotry::lp::gpu
