// The GPU's two teams, as batched/team.hpp describes them: part of a warp, and a block.
#pragma once

#include <cstdint>

#include "cuda/warp.cuh"

namespace pivotry::batched::gpu {

/// The loops of a team whose size is a power of two. Members has rank(), size() and sync().
template <class Members>
struct SharedLoops {
  template <class Body>
  __device__ void for_each(int count, Body body) const {
    for (int i = members().rank(); i < count; i += members().size()) body(i);
    members().sync();
  }

  /// Neighbours take neighbouring columns, in runs as long as a row or a warp.
  template <class Body>
  __device__ void for_each(int rows, int columns, Body body) const {
    const int run = min(max(columns, 1), min(members().size(), cuda::kWarpSize));
    const int shift = 32 - __clz(run - 1);
    const int rank = members().rank();
    for (int j = rank & ((1 << shift) - 1); j < columns; j += 1 << shift) {
#pragma unroll 4
      for (int i = rank >> shift; i < rows; i += members().size() >> shift) body(i, j);
    }
    members().sync();
  }

 protected:
  template <class Key>
  [[nodiscard]] __device__ std::uint64_t largest_of_lanes(int count, Key key, unsigned mask,
                                                          int lanes) const {
    unsigned long long best = 0;
    for (int i = members().rank(); i < count; i += members().size()) {
      best = max(best, static_cast<unsigned long long>(key(i)));
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      best = max(best, __shfl_xor_sync(mask, best, distance));
    }
    return best;
  }

 private:
  friend Members;
  SharedLoops() = default;

  [[nodiscard]] __device__ const Members& members() const {
    return static_cast<const Members&>(*this);
  }
};

/// `lanes` neighbouring lanes of a warp.
class LaneTeam : public SharedLoops<LaneTeam> {
 public:
  __device__ explicit LaneTeam(int lanes)
      : lanes_(lanes),
        mask_(cuda::kAllLanes >> (cuda::kWarpSize - lanes) << (cuda::lane_id() & -lanes)) {}

  [[nodiscard]] __device__ int rank() const { return cuda::lane_id() & (lanes_ - 1); }
  [[nodiscard]] __device__ int size() const { return lanes_; }
  __device__ void sync() const { __syncwarp(mask_); }

  template <class Key>
  [[nodiscard]] __device__ std::uint64_t largest(int count, Key key) const {
    const std::uint64_t best = largest_of_lanes(count, key, mask_, lanes_);
    sync();
    return best;
  }

 private:
  int lanes_;
  unsigned mask_;
};

class BlockTeam : public SharedLoops<BlockTeam> {
 public:
  [[nodiscard]] __device__ static int rank() { return static_cast<int>(threadIdx.x); }
  [[nodiscard]] __device__ static int size() { return static_cast<int>(blockDim.x); }
  __device__ static void sync() { __syncthreads(); }

  template <class Key>
  [[nodiscard]] __device__ std::uint64_t largest(int count, Key key) const {
    std::uint64_t* const of_warps = warp_results();
    std::uint64_t best = largest_of_lanes(count, key, cuda::kAllLanes, cuda::kWarpSize);
    if (cuda::lane_id() == 0) of_warps[cuda::warp_id()] = best;
    sync();
    for (int warp = 0; warp * cuda::kWarpSize < min(count, size()); ++warp) {
      best = of_warps[warp] > best ? of_warps[warp] : best;
    }
    sync();
    return best;
  }

  /// What the team itself takes of a block's shared memory.
  static constexpr int kSharedBytes = cuda::kWarpSize * sizeof(std::uint64_t);

 private:
  __device__ static std::uint64_t* warp_results() {
    __shared__ std::uint64_t results[cuda::kWarpSize];
    return results;
  }
};

inline constexpr int kLargestBlockTeam = 512;

/// Enough threads for the order, and few enough that several blocks share a multiprocessor.
constexpr int block_team_size(int order) {
  return order <= 64 ? 128 : order <= 96 ? 256 : kLargestBlockTeam;
}

}  // namespace pivotry::batched::gpu
