// Runs of entries move between registers and shared memory 16 bytes at a time.
#pragma once

#include <cstring>

namespace pivotry::batched::gpu {

using Packet = uint4;

template <class V>
inline constexpr int kPerPacket = sizeof(Packet) / sizeof(V);

/// The distance in entries between runs of whole packets that neighbouring lanes read. An odd
/// number of packets puts those lanes in different banks.
template <class V>
__host__ __device__ constexpr int conflict_free_pitch(int entries) {
  return (entries / kPerPacket<V> | 1) * kPerPacket<V>;
}

/// Entry e of the run is at e ^ swizzle, for a `swizzle` that moves whole packets.
template <int kEntries, class V>
__device__ __forceinline__ void read_run(const V* shared, V* registers, int swizzle = 0) {
  constexpr int kStep = kEntries % kPerPacket<V> == 0 ? kPerPacket<V> : 1;
#pragma unroll
  for (int e = 0; e < kEntries; e += kStep) {
    if constexpr (kStep == 1) {
      registers[e] = shared[e ^ swizzle];
    } else {
      const Packet packet = *reinterpret_cast<const Packet*>(shared + (e ^ swizzle));
      std::memcpy(registers + e, &packet, sizeof packet);
    }
  }
}

template <int kEntries, class V>
__device__ __forceinline__ void write_run(const V* registers, V* shared, int swizzle = 0) {
  constexpr int kStep = kEntries % kPerPacket<V> == 0 ? kPerPacket<V> : 1;
#pragma unroll
  for (int e = 0; e < kEntries; e += kStep) {
    if constexpr (kStep == 1) {
      shared[e ^ swizzle] = registers[e];
    } else {
      Packet packet;
      std::memcpy(&packet, registers + e, sizeof packet);
      *reinterpret_cast<Packet*>(shared + (e ^ swizzle)) = packet;
    }
  }
}

}  // namespace pivotry::batched::gpu
