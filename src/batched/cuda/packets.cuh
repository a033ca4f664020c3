// Runs of entries move between registers and shared memory 16 bytes at a time.
#pragma once

#include <cstring>

namespace pivotry::batched::gpu {

using Packet = uint4;

template <class V>
inline constexpr int kPerPacket = sizeof(Packet) / sizeof(V);

/// The distance in entries between runs that neighbouring lanes read. An odd number of packets, or
/// of entries where a run is not whole packets, puts those lanes in different banks.
template <class V>
__host__ __device__ constexpr int conflict_free_pitch(int entries) {
  return entries % kPerPacket<V> == 0 ? (entries / kPerPacket<V> | 1) * kPerPacket<V> : entries | 1;
}

template <int kEntries, class V>
__device__ __forceinline__ void read_run(const V* shared, V* registers) {
  constexpr int kStep = kEntries % kPerPacket<V> == 0 ? kPerPacket<V> : 1;
#pragma unroll
  for (int e = 0; e < kEntries; e += kStep) {
    if constexpr (kStep == 1) {
      registers[e] = shared[e];
    } else {
      const Packet packet = *reinterpret_cast<const Packet*>(shared + e);
      std::memcpy(registers + e, &packet, sizeof packet);
    }
  }
}

template <int kEntries, class V>
__device__ __forceinline__ void write_run(const V* registers, V* shared) {
  constexpr int kStep = kEntries % kPerPacket<V> == 0 ? kPerPacket<V> : 1;
#pragma unroll
  for (int e = 0; e < kEntries; e += kStep) {
    if constexpr (kStep == 1) {
      shared[e] = registers[e];
    } else {
      Packet packet;
      std::memcpy(&packet, registers + e, sizeof packet);
      *reinterpret_cast<Packet*>(shared + e) = packet;
    }
  }
}

}  // namespace pivotry::batched::gpu
