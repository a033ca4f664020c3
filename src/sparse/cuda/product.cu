// A warp takes a slice. Each entry streams its index and value from memory once, and gathers one
// 32-byte sector of x, so scattered columns are limited by L2 and local ones by memory.
#include "cuda/launch.cuh"
#include "cuda/read_once.cuh"
#include "cuda/warp.cuh"
#include "sparse/product.hpp"

namespace pivotry::sparse {
namespace {

static_assert(kLanes == cuda::kWarpSize);

constexpr int kWarpsPerBlock = 4;
constexpr int kThreads = kWarpsPerBlock * kLanes;
// The steps whose loads a thread issues before it uses the first.
constexpr int kStepsInFlight = 8;
// It allows 64 registers. Left to itself, the compiler saves some by putting off loads.
constexpr int kBlocksPerMultiprocessor = 8;

// Never fused with the sum that follows, so that the bits are the CPU's.
__device__ float rounded_product(float a, float b) {
  return __fmul_rn(a, b);
}

__device__ double rounded_product(double a, double b) {
  return __dmul_rn(a, b);
}

__device__ Index warp_in_grid() {
  return Index{blockIdx.x} * kWarpsPerBlock + cuda::warp_id();
}

// The whole warp calls it, and the first lane of each row gets the row's sum.
template <class T>
__device__ T add_lanes(T sum, int lanes_per_row) {
  for (int half = lanes_per_row / 2; half > 0; half /= 2) sum += cuda::shuffle_down(sum, half);
  return sum;
}

// In one load. Field by field, the compiler makes one load wait for the other.
__device__ Slice read_slice(const Slice* from) {
  const uint4 words = cuda::read_once(reinterpret_cast<const uint4*>(from));
  Slice slice;
  std::memcpy(static_cast<void*>(&slice), &words, sizeof(Slice));
  return slice;
}

// Adds a lane's next `steps` products, at most kStepsInFlight. The whole warp calls it.
template <class T>
__device__ T add_steps(T sum, const std::uint32_t* indices, const T* values, int steps,
                       Column<const T> x) {
  std::uint32_t index[kStepsInFlight];
  T value[kStepsInFlight];
  T gathered[kStepsInFlight];
#pragma unroll
  for (int k = 0; k < kStepsInFlight; ++k) {
    index[k] = k < steps ? cuda::read_once(indices + k * kLanes) : kNone;
    value[k] = k < steps ? cuda::read_once(values + k * kLanes) : 0;
  }
  __syncwarp();  // Or the compiler asks for the values only once the indices have come.
#pragma unroll
  for (int k = 0; k < kStepsInFlight; ++k)
    gathered[k] = index[k] != kNone ? __ldg(&x[index[k]]) : 0;
#pragma unroll
  for (int k = 0; k < kStepsInFlight; ++k) sum += rounded_product(value[k], gathered[k]);
  return sum;
}

template <class T>
__device__ T sum_lane(const std::uint32_t* indices, const T* values, int steps, Column<const T> x) {
  T sum = 0;
#pragma unroll 1
  for (; steps >= kStepsInFlight; steps -= kStepsInFlight) {
    sum = add_steps(sum, indices, values, kStepsInFlight, x);
    indices += kStepsInFlight * kLanes;
    values += kStepsInFlight * kLanes;
  }
  return steps > 0 ? add_steps(sum, indices, values, steps, x) : sum;
}

template <class T>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    sum_slices(Sliced<T> a, Column<const T> x, Column<T> y, T* piece_sums) {
  const Index at = warp_in_grid();
  if (at >= a.slice_count) return;
  const int lane = cuda::lane_id();
  const Slice slice = read_slice(a.slices + at);
  const std::uint32_t row = cuda::read_once(a.rows + at * kLanes + lane);

  const Index slot = slice.first_slot + lane;
  const T sum =
      add_lanes(sum_lane(a.indices + slot, a.values + slot, slice.steps, x), slice.lanes_per_row);

  if (row != kNone) y[row] = sum;
  if (at < a.piece_count && lane == 0) piece_sums[at] = sum;
}

// A warp takes a split row.
template <class T>
__global__ void __launch_bounds__(kThreads)
    sum_pieces(Sliced<T> a, const T* piece_sums, Column<T> y) {
  const Index at = warp_in_grid();
  if (at >= a.split_row_count) return;
  const SplitRow split = a.split_rows[at];
  T sum = 0;
#pragma unroll 8
  for (Index piece = split.pieces.first + cuda::lane_id(); piece < split.pieces.last;
       piece += kLanes) {
    sum += piece_sums[piece];
  }
  sum = add_lanes(sum, kLanes);
  if (cuda::lane_id() == 0) y[split.row] = sum;
}

cuda::Shape a_warp_each(Index count) {
  return {core::divide_up(count, kWarpsPerBlock), kThreads};
}

}  // namespace

template <class T>
void product_on_cuda(cuda::Backend& backend, const Sliced<T>& a, Column<const T> x, Column<T> y,
                     T* piece_sums) {
  cuda::launch(backend, "sum_slices", sum_slices<T>, a_warp_each(a.slice_count), a, x, y,
               piece_sums);
  cuda::launch(backend, "sum_pieces", sum_pieces<T>, a_warp_each(a.split_row_count), a, piece_sums,
               y);
}

template void product_on_cuda(cuda::Backend&, const Sliced<float>&, Column<const float>,
                              Column<float>, float*);
template void product_on_cuda(cuda::Backend&, const Sliced<double>&, Column<const double>,
                              Column<double>, double*);

}  // namespace pivotry::sparse
