// Substitution with a large triangle, for a few right-hand sides, in one launch and in double
// precision. A block takes a band of unknowns. It subtracts the terms of each earlier band as soon
// as that is known, so only the last of those products lies on the chain from band to band.
#include "core/buffer.hpp"
#include "core/scalar_types.hpp"
#include "cuda/counters.cuh"
#include "cuda/launch.cuh"
#include "dense/cuda/accumulator.cuh"
#include "dense/cuda/native.cuh"
#include "dense/cuda/passes.hpp"
#include "dense/cuda/unit_lower.cuh"

namespace pivotry::dense::gpu {
namespace {

using cuda::kWarpSize;

constexpr int kBand = 2 * kWarpSize;
// A block's right-hand sides, and its warps.
constexpr int kSides = 8;

template <class W>
struct BandMemory {
  W diagonal[kBand][kBand + 1];
  W sums[2][kSides][kBand + 1];
  unsigned ticket;
};

// A warp takes 16 of the band's rows, and half the columns of each earlier band.
template <class T, class W>
__device__ __forceinline__ void sum_earlier_terms(const UnitLower<T>& lower, Block<T> b, int band,
                                                  const unsigned* solved, BandMemory<W>& memory) {
  constexpr int kSteps = kBand / 2 / 4;
  const int g = cuda::lane_id() / 4;
  const int t = cuda::lane_id() % 4;
  const int half = cuda::warp_id() / 4;
  const int row = cuda::warp_id() % 4 * 16 + g;
  Accumulator<W> sums{};
  unsigned known = 0;
  for (int earlier = 0; earlier < band; ++earlier) {
    const int first = earlier * kBand + half * (kBand / 2) + t;
    T entries[kSteps][2];
#pragma unroll
    for (int at = 0; at < 2 * kSteps; ++at)
      entries[at / 2][at % 2] =
          lower.below_diagonal(band * kBand + row + at % 2 * 8, first + at / 2 * 4);
    while (known <= earlier) known = cuda::read_and_acquire(solved);
    __syncwarp();
    T unknowns[kSteps];
#pragma unroll
    for (int k = 0; k < kSteps; ++k)
      unknowns[k] = b(lower.place(first + 4 * k), min(Index{g}, b.columns - 1));
#pragma unroll
    for (int k = 0; k < kSteps; ++k)
      sums.multiply_add(core::convert<W>(entries[k][0]), core::convert<W>(entries[k][1]),
                        core::convert<W>(unknowns[k]));
  }
#pragma unroll
  for (int e = 0; e < 4; ++e) memory.sums[half][2 * t + e % 2][row + e / 2 * 8] = sums.get(e);
}

// `counters` has the tickets, and then the bands solved for each group of right-hand sides. Tickets
// go in the order in which blocks start, so a block waits only for those that already run.
template <class T>
__global__ void __launch_bounds__(kSides* kWarpSize)
    substitute_bands(const core::Triangle triangle, const Block<const T> a, const Block<T> all,
                     const int groups, unsigned* const counters) {
  using W = core::Wide<T>;
  auto& memory = *cuda::dynamic_shared<BandMemory<W>>();
  if (threadIdx.x == 0) memory.ticket = atomicAdd(counters, 1);
  __syncthreads();
  const int band = static_cast<int>(memory.ticket) / groups;
  const int group = static_cast<int>(memory.ticket) % groups;
  unsigned* const solved = counters + 1 + group;
  const Index first_side = Index{group} * kSides;
  const Block<T> b{all.data + first_side, all.rows, min(Index{kSides}, all.columns - first_side),
                   all.stride};
  const UnitLower<T> lower(triangle, a);
  const int lane = cuda::lane_id();
  const int side = cuda::warp_id();
  const int top = band * kBand;

  W x[2];
  W scales[2];
#pragma unroll
  for (int slot = 0; slot < 2; ++slot) {
    const int j = slot * kWarpSize + lane;
    const bool exists = top + j < lower.size() && side < b.columns;
    x[slot] = exists ? core::convert<W>(b(lower.place(top + j), side)) : W(0);
    scales[slot] = core::reciprocal_or_zero(core::convert<W>(lower.diagonal(top + j)));
#pragma unroll
    for (int i = side; i < kBand; i += kSides) {
      const W entry = core::convert<W>(lower.below_diagonal(top + i, top + j));
      memory.diagonal[i][j] = core::negate(core::multiply(entry, scales[slot]));
    }
  }
  sum_earlier_terms(lower, b, band, solved, memory);
  __syncthreads();

#pragma unroll
  for (int slot = 0; slot < 2; ++slot) {
    const int i = slot * kWarpSize + lane;
    x[slot] = core::add(x[slot],
                        core::negate(core::add(memory.sums[0][side][i], memory.sums[1][side][i])));
  }
#pragma unroll
  for (int j = 0; j < kBand - 1; ++j) {
    const W known = cuda::shuffle(x[j / kWarpSize], j % kWarpSize);
#pragma unroll
    for (int slot = j / kWarpSize; slot < 2; ++slot)
      x[slot] = core::multiply_add(memory.diagonal[slot * kWarpSize + lane][j], known, x[slot]);
  }
#pragma unroll
  for (int slot = 0; slot < 2; ++slot) {
    const int i = top + slot * kWarpSize + lane;
    if (i < lower.size() && side < b.columns)
      b(lower.place(i), side) = core::convert<T>(core::multiply(x[slot], scales[slot]));
  }
  __syncthreads();
  if (threadIdx.x == 0) cuda::add_and_release(solved, 1);
}

}  // namespace

template <class T>
void substitute_in_chain(cuda::Backend& backend, core::Triangle triangle, Block<const T> a,
                         Block<T> b) {
  const Index groups = core::divide_up(b.columns, Index{kSides});
  const core::Buffer<unsigned> counters(backend, 1 + groups);
  cuda::check(
      cudaMemsetAsync(counters.data(), 0, (1 + groups) * sizeof(unsigned), backend.stream()),
      "clearing the counters");
  cuda::launch(backend, "substitute_bands", substitute_bands<Native<T>>,
               {groups * core::divide_up(b.rows, Index{kBand}), kSides * kWarpSize,
                sizeof(BandMemory<core::Wide<Native<T>>>)},
               triangle, native(a), native(b), static_cast<int>(groups), counters.data());
}

#define PIVOTRY_INSTANTIATE(T) \
  template void substitute_in_chain(cuda::Backend&, core::Triangle, Block<const T>, Block<T>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
