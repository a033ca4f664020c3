// How the blocks of the grid, and the threads of a block, share out a range.
#pragma once

#include "cuda/warp.cuh"

namespace pivotry::lp::gpu {

/// With more, a thread has too few registers to keep its loads in flight.
inline constexpr int kMostThreads = 512;

struct Share {
  int first;
  int last;
};

/// This block's part of [0, count).
__device__ inline Share share_of(int count) {
  const int size = (count + static_cast<int>(gridDim.x) - 1) / static_cast<int>(gridDim.x);
  const int first = static_cast<int>(blockIdx.x) * size;
  return {first, min(first + size, count)};
}

__device__ inline int thread_id() {
  return static_cast<int>(threadIdx.x);
}

__device__ inline int block_threads() {
  return static_cast<int>(blockDim.x);
}

/// A thread for each index.
template <class Body>
__device__ void by_threads(int count, Body body) {
  for (int i = thread_id(); i < count; i += block_threads()) body(i);
}

/// The same from the last thread down, since the last warps are the likeliest to be idle.
template <class Body>
__device__ void by_last_threads(Share share, Body body) {
  const int first = share.first + block_threads() - 1 - thread_id();
  for (int i = first; i < share.last; i += block_threads()) body(i);
}

/// A warp for each index.
template <class Body>
__device__ void by_warps(Share share, Body body) {
  const int warps = block_threads() / cuda::kWarpSize;
  for (int i = share.first + cuda::warp_id(); i < share.last; i += warps) body(i);
}

/// Calls use(i, load(i)) for every `step`th index from `first`. An iteration is a chain of waits
/// for memory, so kBatch loads are on their way before the first is used.
template <int kBatch, class Load, class Use>
__device__ void in_batches(int first, int count, int step, Load load, Use use) {
  for (; first < count; first += kBatch * step) {
    decltype(load(0)) loaded[kBatch] = {};
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i * step < count) loaded[i] = load(first + i * step);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i * step < count) use(first + i * step, loaded[i]);
    }
  }
}

template <class Load, class Use>
__device__ void by_threads(int count, Load load, Use use) {
  in_batches<4>(thread_id(), count, block_threads(), load, use);
}

}  // namespace pivotry::lp::gpu
