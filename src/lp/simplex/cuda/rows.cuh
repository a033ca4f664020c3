// A warp's work on one row. Each lane sums the same entries in the same order whatever the shape of
// the launch, so the bits never depend on it. All lanes call, and all get the result.
#pragma once

#include "cuda/read_once.cuh"
#include "lp/simplex/cuda/shares.cuh"

namespace pivotry::lp::gpu {

template <int kLanes = cuda::kWarpSize>
__device__ inline double sum_over_lanes(double value) {
#pragma unroll
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(cuda::kAllLanes, value, distance);
  }
  return value;
}

__device__ inline const double2* pairs_of(const double* v) {
  return reinterpret_cast<const double2*>(v);
}

/// Calls visit(at, pair) for this lane's pairs of a row, which is zero from `length` to an even
/// length.
template <bool kReadOnce = false, class Visit>
__device__ void for_each_pair(const double* row, int length, Visit visit) {
  constexpr int kInFlight = 12;
  const auto load = [pairs = pairs_of(row)](int at) {
    return kReadOnce ? cuda::read_once(pairs + at) : pairs[at];
  };
  in_batches<kInFlight>(cuda::lane_id(), (length + 1) / 2, cuda::kWarpSize, load, visit);
}

template <bool kReadOnce = false>
__device__ double dot(const double* row, const double* v, int length) {
  double2 sum{};
  for_each_pair<kReadOnce>(row, length, [&](int at, double2 entry) {
    const double2 factor = pairs_of(v)[at];
    sum = {fma(entry.x, factor.x, sum.x), fma(entry.y, factor.y, sum.y)};
  });
  return sum_over_lanes(sum.x + sum.y);
}

/// The products with two vectors, in one pass.
__device__ inline double2 dots(const double* row, const double* u, const double* v, int length) {
  double2 sums{};
  for_each_pair(row, length, [&](int at, double2 entry) {
    const double2 first = pairs_of(u)[at];
    const double2 second = pairs_of(v)[at];
    sums = {fma(entry.x, first.x, fma(entry.y, first.y, sums.x)),
            fma(entry.x, second.x, fma(entry.y, second.y, sums.y))};
  });
  return {sum_over_lanes(sums.x), sum_over_lanes(sums.y)};
}

/// row ← kept · row − multiple · v. Returns its new squared norm.
__device__ inline double subtract(double* row, double kept, double multiple, const double* v,
                                  int length) {
  double2 norm{};
  for_each_pair(row, length, [&](int at, double2 entry) {
    const double2 other = pairs_of(v)[at];
    entry = {fma(-multiple, other.x, kept * entry.x), fma(-multiple, other.y, kept * entry.y)};
    reinterpret_cast<double2*>(row)[at] = entry;
    norm = {fma(entry.x, entry.x, norm.x), fma(entry.y, entry.y, norm.y)};
  });
  return sum_over_lanes(norm.x + norm.y);
}

}  // namespace pivotry::lp::gpu
