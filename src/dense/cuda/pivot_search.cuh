// How the blocks of a leaf agree on a pivot. Each picks its best row, and they exchange these
// candidates whole. So one round of messages both finds the pivot and delivers its row.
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

/// The largest key, with the first lane that has it in the tie bits. For a whole warp, and every
/// lane gets it.
__device__ inline Key largest_with_lane(Key key) {
  return cuda::warp_max(key | (kTieBits - cuda::lane_id()));
}

__device__ inline int lane_of(Key largest) {
  return static_cast<int>(~largest & kTieBits);
}

template <class T, int kWidth>
struct alignas(16) Candidate {
  T entries[kWidth];  ///< The would-be pivot comes first.
  T reciprocal;       ///< Of entries[0], worked out during the pivot search.
  Key key;
  int position;

  /// It travels in 16-byte packets, one for each of a warp's first lanes.
  static constexpr int kPackets = (sizeof(T) * (kWidth + 1) + 8 + 15) / 16;

  __device__ uint4* packets() { return reinterpret_cast<uint4*>(this); }
  [[nodiscard]] __device__ const uint4* packets() const {
    return reinterpret_cast<const uint4*>(this);
  }
};

}  // namespace pivotry::dense::gpu
