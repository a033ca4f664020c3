// A warp's work on one row. Each lane sums the same entries in the same order whatever the shape of
// the launch, so the bits never depend on it. All lanes call, and all get the result.
#pragma once

#include "cuda/warp.cuh"

namespace pivotry::lp::gpu {

template <int kLanes = cuda::kWarpSize>
__device__ inline double sum_over_lanes(double value) {
#pragma unroll
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(cuda::kAllLanes, value, distance);
  }
  return value;
}

/// Calls visit(at, pair) for this lane's pairs of a row, which is zero from `length` to an even
/// length. Several loads are on their way before the first is used.
template <class Visit>
__device__ void for_each_pair(const double* row, int length, Visit visit) {
  constexpr int kInFlight = 5;
  const auto* const pairs = reinterpret_cast<const double2*>(row);
  const int count = (length + 1) / 2;
  for (int first = cuda::lane_id(); first < count; first += kInFlight * cuda::kWarpSize) {
    double2 loaded[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const int at = first + i * cuda::kWarpSize;
      loaded[i] = at < count ? pairs[at] : double2{};
    }
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const int at = first + i * cuda::kWarpSize;
      if (at < count) visit(at, loaded[i]);
    }
  }
}

__device__ inline double dot(const double* row, const double* v, int length) {
  double2 sum{};
  for_each_pair(row, length, [&](int at, double2 entry) {
    const double2 factor = reinterpret_cast<const double2*>(v)[at];
    sum = {fma(entry.x, factor.x, sum.x), fma(entry.y, factor.y, sum.y)};
  });
  return sum_over_lanes(sum.x + sum.y);
}

/// row ← kept · row − multiple · v. Returns its new squared norm.
__device__ inline double subtract(double* row, double kept, double multiple, const double* v,
                                  int length) {
  double2 norm{};
  for_each_pair(row, length, [&](int at, double2 entry) {
    const double2 other = reinterpret_cast<const double2*>(v)[at];
    entry = {fma(-multiple, other.x, kept * entry.x), fma(-multiple, other.y, kept * entry.y)};
    reinterpret_cast<double2*>(row)[at] = entry;
    norm = {fma(entry.x, entry.x, norm.x), fma(entry.y, entry.y, norm.y)};
  });
  return sum_over_lanes(norm.x + norm.y);
}

}  // namespace pivotry::lp::gpu
