// The ratio tests, on the CPU and the GPU: Harris's two-pass test, and for the dual method the
// bound-flipping (long-step) test before it. Their reductions are maxima and sums of integers, so
// the choice depends on neither the order of the list nor the threads that share it.
//
// Harris, "Pivot selection methods of the Devex LP code", 1973.
// Koberstein, "The dual simplex method, techniques for a fast and stable implementation", 2005.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/host_device.hpp"

namespace pivotry::lp {

/// The bits of a non-negative double, which are ordered as the numbers are.
PIVOTRY_HOST_DEVICE inline std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

PIVOTRY_HOST_DEVICE inline double from_bits(std::uint64_t bits) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof(bits));
  return value;
}

/// The key of an argmax. The higher score is better, to 20 bits, and then the lower index.
using Rank = std::uint64_t;
inline constexpr Rank kNoCandidate = 0;

PIVOTRY_HOST_DEVICE inline Rank rank(double score, int index) {
  return (bits_of(score) >> 32 << 32) | ~static_cast<std::uint32_t>(index);
}

PIVOTRY_HOST_DEVICE inline int index_of(Rank candidate) {
  return static_cast<int>(~static_cast<std::uint32_t>(candidate));
}

/// The step at which a reduced cost reaches zero (dual), or a basic variable its bound (primal).
struct alignas(16) Breakpoint {
  /// It is negative if that has happened already.
  double ratio;
  /// The size of the entry that would be the pivot.
  float size;
  /// The variable (dual), or the position (primal).
  int index;

  [[nodiscard]] PIVOTRY_HOST_DEVICE double step() const { return ratio > 0 ? ratio : 0; }
};

// The dual objective rises along the step, at first with the slope of the leaving variable's
// infeasibility. At each breakpoint a variable flips to its other bound, and the slope drops by
// |α|·(upper − lower). In place of sorting, the drops are summed in buckets of ratio, 16 to an
// octave, and the step passes every bucket before the one in which the slope reaches zero. Drops
// are in fixed point, where kWholeSlope is the first slope, so their sums are exact in any order.

inline constexpr int kBuckets = 1024;
inline constexpr std::uint32_t kWholeSlope = 1 << 20;
inline constexpr int kMostFlips = 512;

PIVOTRY_HOST_DEVICE inline int bucket_of(const Breakpoint& point) {
  constexpr int kFirst = (1023 - 40) * 16;  // That of 2⁻⁴⁰.
  const int bucket = static_cast<int>(bits_of(point.step()) >> 48) - kFirst;
  if (bucket < 0) return 0;
  return bucket < kBuckets ? bucket : kBuckets - 1;
}

/// A drop in that fixed point, rounded up, and by enough to keep within kMostFlips.
PIVOTRY_HOST_DEVICE inline std::uint32_t slope_drop(double drop, double slope) {
  if (!(drop < slope)) return kWholeSlope;
  const auto scaled = static_cast<std::uint32_t>(drop / slope * kWholeSlope) + 1;
  return scaled > kWholeSlope / kMostFlips ? scaled : kWholeSlope / kMostFlips;
}

/// Harris's two passes over the executor's breakpoints from the bucket `first` on: of those within
/// the longest step that breaks no tolerance, the largest pivot. Returns its place in the list, or
/// −1 if there are none.
template <class Executor>
PIVOTRY_HOST_DEVICE int harris_test(Executor& executor, double tolerance, int first) {
  const auto allowed = static_cast<float>(tolerance);
  const std::uint64_t shortest = executor.largest([&](const Breakpoint& point) -> std::uint64_t {
    if (bucket_of(point) < first) return 0;
    const double step = point.ratio + allowed / point.size;
    return ~bits_of(step > 0 ? step : 0);
  });
  if (shortest == 0) return -1;
  const double limit = from_bits(~shortest);
  return executor.find_best([&](const Breakpoint& point) {
    const bool within = point.ratio <= limit && bucket_of(point) >= first;
    return within ? rank(point.size, point.index) : kNoCandidate;
  });
}

/// The long step, which passes the buckets before `first`. If that ends on a pivot much smaller
/// than one that it passed, it goes back to the last large one.
template <class Executor>
PIVOTRY_HOST_DEVICE int bound_flipping_test(Executor& executor, double tolerance, int first) {
  constexpr double kMuchSmaller = 0.1;
  const int chosen = harris_test(executor, tolerance, first);
  if (chosen < 0 || first == 0) return chosen;
  const double size = executor.breakpoint(chosen).size;
  const int earlier = executor.find_best([&](const Breakpoint& point) {
    const bool better = size < kMuchSmaller && size < kMuchSmaller * point.size;
    return better && bucket_of(point) < first ? rank(point.step(), point.index) : kNoCandidate;
  });
  return earlier < 0 ? chosen : earlier;
}

}  // namespace pivotry::lp
