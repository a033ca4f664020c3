// The executor of lp/pdhg/iterations.hpp on a GPU. One kernel makes thousands of steps, each of two
// sweeps and two grid barriers. A barrier empties the first-level cache, so a block keeps its share
// of the problem in shared memory where that fits.
#include <cooperative_groups.h>

#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "lp/pdhg/cuda/kernels.hpp"
#include "lp/pdhg/iterations.hpp"

namespace pivotry::lp::pdhg::gpu {
namespace {

static_assert(kLanes == cuda::kWarpSize);

template <class Part>
constexpr int kNumbers = sizeof(Part) / sizeof(double);

struct BlockShared {
  /// With the pointers that this block uses, and its own share and the next.
  Arrays sides[2];
  Share shares[2][2];
  State state;
  Sums sums;
  double of_warps[kNumbers<Measures>][kLanes];
};

__device__ double sum_over_warp(double value) {
  return cuda::merge_lanes(value, [](double a, double b) { return a + b; });
}

class Executor {
 public:
  __device__ __forceinline__ Executor(const Grid& grid, BlockShared& shared)
      : grid_(grid), shared_(shared) {
    if (threadIdx.x < 2) {
      shared.sides[threadIdx.x] = grid.sides[threadIdx.x];
      for (int end = 0; end < 2; ++end)
        shared.shares[threadIdx.x][end] = grid.sides[threadIdx.x].shares[blockIdx.x + end];
    }
    __syncthreads();
    auto* room = reinterpret_cast<std::byte*>(piece_sums() + grid.most_pieces);
#pragma unroll 1
    for (int side = 0; side < 2 && grid.keeps_shares; ++side) keep(static_cast<Side>(side), room);
    __syncthreads();
  }

  __device__ void finish() const {
#pragma unroll 1
    for (int side = 0; side < 2 && grid_.keeps_shares; ++side) {
      const Vectors& own = shared_.sides[side].vectors;
      for_each_line(static_cast<Side>(side), [&](int line) {
        grid_.sides[side].vectors.current[line] = own.current[line];
        grid_.sides[side].vectors.anchor[line] = own.anchor[line];
      });
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) *grid_.report = shared_.state;
  }

  [[nodiscard]] __device__ const Vectors& vectors(Side side) const {
    return shared_.sides[side].vectors;
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_line(Side side, Visit visit) const {
    const Share* const share = shared_.shares[side];
#pragma unroll 1
    for (int line = share[0].first_line + thread(); line < share[1].first_line; line += threads())
      visit(line);
  }

  template <class Visit>
  __device__ __forceinline__ void sweep(Side side, const double* v, Visit visit) const {
    const Arrays& arrays = shared_.sides[side];
    const int first = shared_.shares[side][0].first_slice;
    const int last = shared_.shares[side][1].first_slice;
#pragma unroll 1
    for (int number = first + cuda::warp_id(); number < last; number += threads() / kLanes) {
      const Slice slice = arrays.slices[number];
      const double sum = multiply(arrays, slice, v);
      const int own = cuda::lane_id() >> slice.log_lanes;
      if (cuda::lane_id() != own << slice.log_lanes) continue;
      if (slice.lines == 0) piece_sums()[number - first] = sum;
      if (own < slice.lines) visit(slice.first_line + own, sum);
    }
    if (first >= arrays.pieces) return;
    __syncthreads();
#pragma unroll 1
    for (int number = first + thread(); number < min(last, arrays.pieces); number += threads()) {
      const Slice slice = arrays.slices[number];
      double sum = 0;
      for (int piece = 0; piece < slice.pieces; ++piece)
        sum += piece_sums()[number - first + piece];
      if (slice.pieces > 0) visit(slice.first_line, sum);
    }
  }

  template <class Part, class Visit>
  __device__ __forceinline__ void sweep(Side side, const double* v, Part (Sums::*member)[2],
                                        Visit visit) const {
    Part part{};
    sweep(side, v, [&](int line, double product) { visit(line, product, part); });
    double numbers[kNumbers<Part>];
    std::memcpy(numbers, &part, sizeof(part));
#pragma unroll
    for (int k = 0; k < kNumbers<Part>; ++k) {
      const double sum = sum_over_warp(numbers[k]);
      if (cuda::lane_id() == 0) shared_.of_warps[k][cuda::warp_id()] = sum;
    }
    __syncthreads();
    auto* const of_block = reinterpret_cast<double*>(&(grid_.sums[blockIdx.x].*member)[side]);
#pragma unroll 1
    for (int k = cuda::warp_id(); k < kNumbers<Part>; k += threads() / kLanes) {
      const bool exists = cuda::lane_id() < threads() / kLanes;
      const double sum = sum_over_warp(exists ? shared_.of_warps[k][cuda::lane_id()] : 0);
      if (cuda::lane_id() == 0) of_block[k] = sum;
    }
    __syncthreads();
  }

  __device__ static void sync() {
    gridDim.x == 1 ? __syncthreads() : cooperative_groups::this_grid().sync();
  }

  /// Each block adds up all the parts for itself, in the same order.
  template <class Action>
  __device__ __forceinline__ void decide(Action action) const {
#pragma unroll 1
    for (int k = cuda::warp_id(); k < kNumbers<Sums>; k += threads() / kLanes) {
      double sum = 0;
      for (unsigned block = cuda::lane_id(); block < gridDim.x; block += kLanes)
        sum += reinterpret_cast<const double*>(grid_.sums + block)[k];
      sum = sum_over_warp(sum);
      if (cuda::lane_id() == 0) reinterpret_cast<double*>(&shared_.sums)[k] = sum;
    }
    __syncthreads();
    if (threadIdx.x == 0) action(shared_.sums);
    __syncthreads();
  }

 private:
  __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  __device__ static int threads() { return static_cast<int>(blockDim.x); }
  __device__ static double* piece_sums() { return cuda::dynamic_shared<double>(); }

  // The sum of each line, in its first lane.
  __device__ __forceinline__ static double multiply(const Arrays& arrays, const Slice& slice,
                                                    const double* v) {
    constexpr int kBatch = 4;
    const Index first = Index{slice.first_step} * kLanes + cuda::lane_id();
    const std::uint32_t* indices = arrays.indices + first;
    const double* values = arrays.values + first;
    double sum = 0;
#pragma unroll 1
    for (int left = slice.steps; left > 0; left -= kBatch) {
      std::uint32_t at[kBatch];
      double entries[kBatch];
      double factors[kBatch];
#pragma unroll
      for (int k = 0; k < kBatch; ++k) {
        at[k] = k < left ? indices[k * kLanes] : 0;
        entries[k] = k < left ? values[k * kLanes] : 0;
      }
#pragma unroll
      for (int k = 0; k < kBatch; ++k) factors[k] = k < left ? v[at[k]] : 0;
#pragma unroll
      for (int k = 0; k < kBatch; ++k) sum = fma(entries[k], factors[k], sum);
      indices += kBatch * kLanes;
      values += kBatch * kLanes;
    }
#pragma unroll 1
    for (int mask = (1 << slice.log_lanes) / 2; mask > 0; mask /= 2)
      sum += __shfl_xor_sync(cuda::kAllLanes, sum, mask);
    return sum;
  }

  // Copies the entries from `first` to `last` into the room, and points there with the same
  // indices.
  template <class T>
  __device__ static void move(T*& pointer, T* from, Index first, Index last, std::byte*& room) {
    auto* const copy = reinterpret_cast<std::remove_const_t<T>*>(room);
    for (Index at = first + thread(); at < last; at += threads()) copy[at - first] = from[at];
    // In integers, since the compiler may take an address in shared memory for 32 bits.
    const auto origin = reinterpret_cast<std::uintptr_t>(copy) - first * sizeof(T);
    if (threadIdx.x == 0)
      pointer = reinterpret_cast<T*>(origin);  // NOLINT(performance-no-int-to-ptr)
    room += core::round_up((last - first) * sizeof(T), alignof(Slice));
  }

  __device__ void keep(Side side, std::byte*& room) const {
    const Arrays& from = grid_.sides[side];
    Arrays& own = shared_.sides[side];
    const auto [start, end] = shared_.shares[side];
    const Index first = Index{start.first_step} * kLanes;
    const Index last = Index{end.first_step} * kLanes;
    move(own.slices, from.slices, start.first_slice, end.first_slice, room);
    move(own.indices, from.indices, first, last, room);
    move(own.values, from.values, first, last, room);
    double* Vectors::* const hot[kHotVectors] = {&Vectors::lower, &Vectors::upper, &Vectors::cost,
                                                 &Vectors::current, &Vectors::anchor};
#pragma unroll
    for (const auto array : hot)
      move(own.vectors.*array, from.vectors.*array, start.first_line, end.first_line, room);
  }

  const Grid& grid_;
  BlockShared& shared_;
};

__global__ void __launch_bounds__(kMostThreads, 1)
    iterate_pdhg(const __grid_constant__ Grid grid, const __grid_constant__ State state,
                 const __grid_constant__ Rules rules) {
  __shared__ alignas(BlockShared) std::byte memory[sizeof(BlockShared)];
  auto& shared = *reinterpret_cast<BlockShared*>(memory);
  if (threadIdx.x == 0) shared.state = state;
  Executor executor(grid, shared);
  Iterations(executor, shared.state, rules).run();
  executor.finish();
}

}  // namespace

void iterate(cuda::Backend& backend, const Grid& grid, const State& state, const Rules& rules) {
  cuda::launch(backend, "iterate_pdhg", iterate_pdhg,
               {grid.blocks, grid.threads, grid.shared_bytes, cuda::Grouping::cooperative}, grid,
               state, rules);
}

}  // namespace pivotry::lp::pdhg::gpu
