// How the blocks of a leaf agree on a pivot. Each warp nominates its best row, each block picks
// among its warps, and the blocks then exchange their candidates whole. So one round of messages
// both finds the pivot and delivers its row.
#pragma once

#include "core/scalar.hpp"
#include "cuda/warp.cuh"

namespace pivotry::dense::gpu {

inline constexpr int kLeafThreads = 256;
inline constexpr int kLeafWarps = kLeafThreads / cuda::kWarpSize;

/// The leading 27 bits of a magnitude, above 5 bits that break ties. So one 32-bit maximum picks a
/// pivot within 2⁻¹⁶ of the largest. 0 is for a row that may not be the pivot.
using Key = unsigned;
inline constexpr Key kTieBits = 31;

template <class T>
__device__ Key key_of(T entry) {
  const auto size = core::magnitude(entry);
  Key bits = 0;
  if constexpr (sizeof size == 8) {
    bits = __double2hiint(size);
  } else {
    bits = __float_as_uint(size);
  }
  return max((bits << 1) & ~kTieBits, kTieBits + 1);
}

/// The first lane with the largest key. For a whole warp, and every lane gets it.
__device__ inline int lane_of_largest(Key key) {
  return static_cast<int>(~cuda::warp_max(key | (kTieBits - cuda::lane_id())) & kTieBits);
}

template <class T, int kWidth>
struct alignas(16) Candidate {
  T entries[kWidth];  ///< The would-be pivot comes first.
  T reciprocal;       ///< Of entries[0], worked out while the election is still on.
  Key key;
  int position;

  /// It travels in 16-byte packets, one for each of a warp's first lanes.
  static constexpr int kPackets = (sizeof(T) * (kWidth + 1) + 8 + 15) / 16;

  __device__ uint4* packets() { return reinterpret_cast<uint4*>(this); }

  /// One packet, in which the entries from `live_entries` on read as zero.
  [[nodiscard]] __device__ uint4 packet(int index, int live_entries) const {
    constexpr int kWordsPerEntry = sizeof(T) / 4;
    const uint4 words = reinterpret_cast<const uint4*>(this)[index];
    const int live =
        index < kWidth * kWordsPerEntry / 4 ? live_entries * kWordsPerEntry - 4 * index : 4;
    return {live > 0 ? words.x : 0, live > 1 ? words.y : 0, live > 2 ? words.z : 0,
            live > 3 ? words.w : 0};
  }
};

/// The best of up to 32 candidates. For a whole warp.
template <class Candidate>
__device__ const Candidate& best_of(const Candidate* candidates, int count) {
  return candidates[lane_of_largest(cuda::lane_id() < count ? candidates[cuda::lane_id()].key : 0)];
}

}  // namespace pivotry::dense::gpu
