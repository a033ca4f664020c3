// The blocks that work on one matrix from start to end, and the loops that share the work out.
#pragma once

#include "cuda/counters.cuh"
#include "cuda/warp.cuh"

namespace pivotry::dense::team {

using cuda::kWarpSize;

/// That leaves a thread 128 registers.
inline constexpr int kMostThreads = 512;

/// core::Range in 32 bits.
struct Indices {
  int first;
  int last;

  [[nodiscard]] __device__ int size() const { return last - first; }
  [[nodiscard]] __device__ bool empty() const { return last <= first; }
  [[nodiscard]] __device__ Indices head(int count) const {
    return {first, min(first + count, last)};
  }
  /// The last of the parts that head(count) would cut.
  [[nodiscard]] __device__ Indices tail(int count) const {
    return {first + (size() - 1) / count * count, last};
  }
};

/// Several blocks must be launched as cooperative, with a multiple of 128 threads each.
struct Team {
  int blocks = 1;
  int block = 0;
  /// For several blocks, a word in global memory that starts at 0.
  unsigned* arrivals = nullptr;

  [[nodiscard]] __device__ bool leads() const { return block == 0; }
  [[nodiscard]] __device__ int size() const { return blocks * static_cast<int>(blockDim.x); }
  [[nodiscard]] __device__ int rank() const {
    return static_cast<int>(block * blockDim.x + threadIdx.x);
  }
  [[nodiscard]] __device__ int warps() const { return size() / kWarpSize; }
  /// Numbered so that a few warps' work gets a scheduler each.
  [[nodiscard]] __device__ int warp() const {
    return (cuda::warp_id() / 4 * blocks + block) * 4 + cuda::warp_id() % 4;
  }

  /// A round's arrivals add up to 2³¹, so the last one flips the top bit.
  __device__ void sync() const {
    __syncthreads();
    if (blocks == 1) return;
    if (threadIdx.x == 0) {
      constexpr unsigned kTop = 1U << 31;
      const unsigned share = leads() ? kTop - (blocks - 1) : 1;
      const unsigned before = cuda::add_and_release(arrivals, share);
      for (unsigned now = before; ((now ^ before) & kTop) == 0;)
        now = cuda::read_and_acquire(arrivals);
    }
    __syncthreads();
  }
};

/// data + count·bytes, which is one instruction.
template <class T>
__device__ T* skip(T* data, int count, int bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<char*>(data) +
                              static_cast<long long>(count) * bytes);
}

/// Calls store(i, j, load(i, j)) for each entry, with lanes along j and a few loads in flight.
/// Past the last row a thread loads its first entry again, which no other can be writing.
template <class Load, class Store>
__device__ __forceinline__ void for_each_entry(Team team, int rows, int columns, Load load,
                                               Store store) {
  constexpr int kBatch = 4;
  // A row takes a power of two of threads.
  const int shift = 32 - __clz(min(columns, static_cast<int>(blockDim.x)) - 1);
  const int down = team.size() >> shift;
#pragma unroll 1
  for (int j = team.rank() & ((1 << shift) - 1); j < columns; j += 1 << shift) {
#pragma unroll 1
    for (int i = team.rank() >> shift; i < rows; i += kBatch * down) {
      decltype(load(0, 0)) items[kBatch];
#pragma unroll
      for (int u = 0; u < kBatch; ++u) items[u] = load(i + u * down < rows ? i + u * down : i, j);
#pragma unroll
      for (int u = 0; u < kBatch; ++u) {
        if (i + u * down < rows) store(i + u * down, j, items[u]);
      }
    }
  }
}

/// Calls add(state, load(line, at), line, at) along each line, and then finish(line, state). A line
/// gets four lanes, which fills whole sectors of memory whether the lines are rows or columns, or
/// more if threads are spare. With kFromDiagonal it leaves out most places before the line's own.
template <class State, bool kFromDiagonal = false, class Load, class Add, class Finish>
__device__ __forceinline__ void reduce_lines(Team team, int lines, int length, Load load, Add add,
                                             Finish finish) {
  using Item = decltype(load(0, 0));
  constexpr int kBatch = sizeof(Item) <= 16 ? 8 : 4;
  int shift = 2;
  while (shift < 5 && lines << (shift + 1) <= team.size() && 4 << shift <= length) ++shift;
  const int lanes = 1 << shift;
  const int part = cuda::lane_id() & (lanes - 1);
  for (int top = team.warp() * kWarpSize >> shift; top < lines; top += team.size() >> shift) {
    const int line = top + (cuda::lane_id() >> shift);
    const bool has_line = line < lines;
    State state{};
    int at = has_line ? (kFromDiagonal ? line & ~3 : 0) + part : length;
    const auto take = [&]<int kCount>() {
      Item items[kCount];
#pragma unroll
      for (int u = 0; u < kCount; ++u) items[u] = load(line, at + lanes * u);
#pragma unroll
      for (int u = 0; u < kCount; ++u) add(state, items[u], line, at + lanes * u);
      return lanes * kCount;
    };
#pragma unroll 1
    while (at + lanes * (kBatch - 1) < length) at += take.template operator()<kBatch>();
    if (kBatch > 4 && at + 3 * lanes < length) at += take.template operator()<4>();
    if (at + lanes < length) at += take.template operator()<2>();
    if (at < length) at += take.template operator()<1>();
#pragma unroll 1
    for (int mask = lanes / 2; mask > 0; mask /= 2)
      state = state.merged(cuda::shuffle_xor(state, mask));
    if (has_line && part == 0) finish(line, state);
  }
}

/// Σ term(i) for i < count. Each warp finds it alone, with the same bits.
template <class Term>
__device__ __forceinline__ double sum_over(int count, Term term) {
  double sum = 0;
#pragma unroll 4
  for (int i = cuda::lane_id(); i < count; i += kWarpSize) sum += term(i);
  return cuda::merge_lanes(sum, [](double x, double y) { return x + y; });
}

}  // namespace pivotry::dense::team
