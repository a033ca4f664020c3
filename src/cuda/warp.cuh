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

/// A bit for each lane in which the condition holds.
__device__ inline unsigned ballot(bool condition) {
  return __ballot_sync(kAllLanes, static_cast<int>(condition));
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

/// Passes each 32-bit word of a value of any plain type through `exchange`.
template <class T, class Exchange>
__device__ T exchange_words(T value, Exchange exchange) {
  unsigned words[sizeof(T) / 4];
  std::memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = exchange(word);
  std::memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// The value that `lane` has.
template <class T>
__device__ T shuffle(T value, int lane) {
  return exchange_words(value,
                        [lane](unsigned word) { return __shfl_sync(kAllLanes, word, lane); });
}

/// The value that the lane `distance` above this one has.
template <class T>
__device__ T shuffle_down(T value, int distance) {
  return exchange_words(
      value, [distance](unsigned word) { return __shfl_down_sync(kAllLanes, word, distance); });
}

/// The value of the lane whose number differs from this one's in the bits of `mask`.
template <class T>
__device__ T shuffle_xor(T value, int mask) {
  return exchange_words(value,
                        [mask](unsigned word) { return __shfl_xor_sync(kAllLanes, word, mask); });
}

/// Every lane gets the values of its group of kLanes, merged by a symmetric function.
template <int kLanes = kWarpSize, class T, class Merge>
__device__ T merge_lanes(T value, Merge merge) {
#pragma unroll
  for (int mask = kLanes / 2; mask > 0; mask /= 2) value = merge(value, shuffle_xor(value, mask));
  return value;
}

/// The kernel's dynamic shared memory, as a T.
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 shared_words[];
  return reinterpret_cast<T*>(shared_words);
}

}  // namespace pivotry::cuda
