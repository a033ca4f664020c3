// A warp's 32 matrices lie back to back in global memory, and each belongs to one lane. They pass
// through shared memory, so that the warp's loads and stores are coalesced.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include "batched/cuda/packets.cuh"
#include "batched/task.hpp"
#include "core/block.hpp"
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "pivotry/tiny/matrix.hpp"

namespace pivotry::batched::gpu {

/// Every lane of the warp must call fetch(), load() and store().
template <class V, int N>
class WarpTile {
  using Matrix = tiny::detail::Matrix<V, N>;
  static constexpr int kEntries = N * N;

 public:
  static constexpr int kBytes = cuda::kWarpSize * kEntries * sizeof(V);

  /// Blocks of at most 38 KiB of tiles, so that several share a multiprocessor.
  static constexpr int kThreads = kBytes < 4096    ? 256
                                  : kBytes < 8192  ? 128
                                  : kBytes < 20480 ? 64
                                                   : 32;

  /// A thread for each of `count` matrices.
  static cuda::Shape shape(Index count) {
    return {core::divide_up(count, kThreads), kThreads,
            std::size_t{kThreads} / cuda::kWarpSize * kBytes};
  }

  /// For the matrices from `first` on, of a batch of `count`.
  __device__ WarpTile(Index first, Index count)
      : tile_(cuda::dynamic_shared<V>() + cuda::warp_id() * cuda::kWarpSize * kEntries),
        first_(first),
        matrices_(
            static_cast<int>(count - first < cuda::kWarpSize ? count - first : cuda::kWarpSize)) {}

  /// Brings the matrices into shared memory.
  __device__ __forceinline__ void fetch(const Stack<const V>& stack) const {
    for_each_piece(stack[first_].data, [](auto* shared, const auto* global) {
      __pipeline_memcpy_async(shared, global, sizeof *shared);
    });
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
  }

  /// An entry of this lane's matrix, once it is fetched.
  [[nodiscard]] __device__ V entry(const Stack<const V>& stack, int i, int j) const {
    return own()[(stack.column_major ? j * N + i : i * N + j) ^ swizzle(cuda::lane_id())];
  }

  /// This lane's matrix. Past the end of the batch it is rubbish.
  [[nodiscard]] __device__ __forceinline__ Matrix load(const Stack<const V>& stack) const {
    fetch(stack);
    return read_again(stack);
  }

  /// What load() returned, for one lane alone. It is cheaper than keeping it in registers.
  [[nodiscard]] __device__ __forceinline__ Matrix read_again(const Stack<const V>& stack) const {
    asm volatile("" ::: "memory");  // Otherwise the compiler keeps it.
    Matrix a;
    read_run<kEntries>(own(), &a.at[0][0], swizzle(cuda::lane_id()));
    if (stack.column_major) transpose(a);
    return a;
  }

  __device__ __forceinline__ void store(Matrix a, const Stack<V>& stack) const {
    if (stack.column_major) transpose(a);
    write_run<kEntries>(&a.at[0][0], own(), swizzle(cuda::lane_id()));
    __syncwarp();
    for_each_piece(stack[first_].data, [](const auto* shared, auto* global) { *global = *shared; });
  }

 private:
  // Matrices of an even number of packets would start in the same banks, of which eight packets
  // fill a row. So each permutes its packets in runs. Padding would do too, but slows
  // the asynchronous copies.
  __device__ static int swizzle(unsigned matrix) {
    constexpr int kPackets = kEntries % kPerPacket<V> == 0 ? kEntries / kPerPacket<V> : 1;
    constexpr int kRun = kPackets % 8 == 0 ? 8 : kPackets & -kPackets;
    return static_cast<int>(matrix * kRun / 8 % kRun * kPerPacket<V>);
  }

  [[nodiscard]] __device__ V* own() const { return tile_ + cuda::lane_id() * kEntries; }

  // Calls copy(shared, global) for this lane's share of the packets, or of the entries if the run
  // is short or not aligned.
  template <class Entry, class Copy>
  __device__ __forceinline__ void for_each_piece(Entry* global, Copy copy) const {
    using GlobalPacket = std::conditional_t<std::is_const_v<Entry>, const Packet, Packet>;
    const auto place = [&](unsigned e) { return tile_ + (e ^ swizzle(e / kEntries)); };
    if (matrices_ == cuda::kWarpSize &&
        reinterpret_cast<std::uintptr_t>(global) % sizeof(Packet) == 0) {
      constexpr int kStride = cuda::kWarpSize * kPerPacket<V>;
#pragma unroll
      for (int start = 0; start < cuda::kWarpSize * kEntries; start += kStride) {
        const int e = start + cuda::lane_id() * kPerPacket<V>;
        if (start + kStride > cuda::kWarpSize * kEntries && e >= cuda::kWarpSize * kEntries) break;
        copy(reinterpret_cast<Packet*>(place(e)), reinterpret_cast<GlobalPacket*>(global + e));
      }
    } else {
#pragma unroll 1
      for (int e = cuda::lane_id(); e < matrices_ * kEntries; e += cuda::kWarpSize) {
        copy(place(e), global + e);
      }
    }
  }

  __device__ __forceinline__ static void transpose(Matrix& a) {
    const Matrix stored = a;
#pragma unroll
    for (int e = 0; e < kEntries; ++e) a.at[e / N][e % N] = stored.at[e % N][e / N];
  }

  V* tile_;
  Index first_;
  int matrices_;
};

}  // namespace pivotry::batched::gpu
