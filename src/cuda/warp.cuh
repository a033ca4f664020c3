// Pieces that all 32 threads of a warp must call together. Blocks have one dimension.
#pragma once

#include <cstring>

namespace pivotry::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xffffffff;

__device__ inline int lane_id() {
  return static_cast<int>(threadIdx.x % kWarpSize);
}

__device__ inline int warp_id() {
  return static_cast<int>(threadIdx.x / kWarpSize);
}

/// Every lane gets the largest value.
__device__ inline unsigned warp_max(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kAllLanes, value);
#else
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value = max(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
#endif
}

/// The value of the lane `distance` above this one, for any plain type.
template <class T>
__device__ T shuffle_down(T value, int distance) {
  unsigned words[sizeof(T) / 4];
  std::memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = __shfl_down_sync(kAllLanes, word, distance);
  std::memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// The kernel's dynamic shared memory, as a T.
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 shared_words[];
  return reinterpret_cast<T*>(shared_words);
}

}  // namespace pivotry::cuda
