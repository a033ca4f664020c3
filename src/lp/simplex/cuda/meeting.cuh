// What the blocks of the grid agree on: elections, and the list of breakpoints. Every block makes
// the whole ratio test for itself, which is quicker than one more meeting of the grid.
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

struct MeetingRoom {
  Board ours;
  Board agreed;
  /// Each warp's best. The two sets take turns, so a reduction needs only one barrier.
  std::uint64_t keys[2][cuda::kWarpSize];
  int places[2][cuda::kWarpSize];
  unsigned falls[kBuckets];
  unsigned coarse_falls[cuda::kWarpSize];
};

/// All threads of the grid make the same calls, but for nominate(), post() and note_error().
class Meeting {
 public:
  __device__ Meeting(const Arrays& arrays, MeetingRoom& room) : arrays_(arrays), room_(room) {
    if (threadIdx.x == 0) room.ours = {};
  }

  __device__ void nominate(int /*index*/, Rank candidate) {
    leader_ = candidate > leader_ ? candidate : leader_;
  }
  [[nodiscard]] __device__ Rank winner() const { return room_.agreed.leader; }

  __device__ void note_error(double error) {
    raise(room_.ours.row_error, fabsf(static_cast<float>(error)));
  }
  [[nodiscard]] __device__ double row_error(int /*position*/, int /*entering*/) const {
    return room_.agreed.row_error;
  }

  __device__ void post(const Breakpoint& point, std::uint32_t share) const {
    const int at = atomicAdd(&arrays_.boards[board_].breakpoints, 1);
    arrays_.breakpoints[at] = point;
    arrays_.shares[at] = share;
  }

  [[nodiscard]] __device__ Breakpoint breakpoint(int at) const { return arrays_.breakpoints[at]; }

  template <class Visit>
  __device__ void for_each_breakpoint(Visit visit) const {
    by_threads(room_.agreed.breakpoints, [&](int at) { return breakpoint(at); }, visit);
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
    const auto load = [&](int at) { return Fall{breakpoint(at), arrays_.shares[at]}; };
    by_threads(room_.agreed.breakpoints, load, [&](int, const Fall& fall) {
      unsigned* const sum = &room_.falls[bucket_of(fall.point)];
      // A full bucket stays as it is, so it cannot wrap.
      if (atomicAdd(sum, fall.share) >= kWholeSlope) atomicSub(sum, fall.share);
    });
    __syncthreads();
    for (unsigned bucket = threadIdx.x; bucket < kBuckets; bucket += blockDim.x) {
      const unsigned sum = warp_prefix_sum(room_.falls[bucket]);
      room_.falls[bucket] = sum;
      if (cuda::lane_id() == kGroup - 1) room_.coarse_falls[bucket / kGroup] = sum;
    }
    __syncthreads();

    const unsigned coarse = room_.coarse_falls[cuda::lane_id()];
    const unsigned through = warp_prefix_sum(coarse);
    const int group = __popc(cuda::ballot(through < kWholeSlope));
    if (group == kGroup) return kBuckets;
    const unsigned fall =
        cuda::shuffle(through - coarse, group) + room_.falls[group * kGroup + cuda::lane_id()];
    const bool passes_any = cuda::ballot(fall > 0 && fall < kWholeSlope) != 0 ||
                            cuda::shuffle(through - coarse, group) > 0;
    const int within = __popc(cuda::ballot(fall < kWholeSlope));
    return passes_any ? group * kGroup + within : 0;
  }

 protected:
  /// Waits for the grid. One thread of each block calls `tidy`, once its block has arrived.
  template <class Tidy>
  __device__ void meet(Tidy tidy) {
    leader_ = warp_max(leader_);
    if (cuda::lane_id() == 0 && leader_ != kNobody) atomicMax(&room_.ours.leader, leader_);
    leader_ = kNobody;
    __syncthreads();

    Board& board = arrays_.boards[board_];
    board_ = board_ + 1 == kBoards ? 0 : board_ + 1;
    if (threadIdx.x == 0) {
      if (room_.ours.leader != kNobody) atomicMax(&board.leader, room_.ours.leader);
      if (room_.ours.row_error != 0) raise(board.row_error, room_.ours.row_error);
      if (blockIdx.x == 0) arrays_.boards[board_] = {};
      room_.ours = {};
      tidy();
    }
    for (unsigned bucket = threadIdx.x; bucket < kBuckets; bucket += blockDim.x) {
      room_.falls[bucket] = 0;
    }
    cooperative_groups::this_grid().sync();
    if (threadIdx.x == 0) room_.agreed = board;
    __syncthreads();
  }

 private:
  struct Fall {
    Breakpoint point;
    unsigned share;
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
      room_.keys[turn_][cuda::warp_id()] = best.key;
      room_.places[turn_][cuda::warp_id()] = best.at;
    }
    __syncthreads();
    const int warp = cuda::lane_id();
    const bool exists = warp * cuda::kWarpSize < static_cast<int>(blockDim.x);
    return warp_best(exists ? Keyed{room_.keys[turn_][warp], room_.places[turn_][warp]} : Keyed{});
  }

  const Arrays& arrays_;
  MeetingRoom& room_;
  Rank leader_ = kNobody;
  int board_ = 0;
  int turn_ = 0;
};

}  // namespace pivotry::lp::gpu
