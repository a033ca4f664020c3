// The ratio test of both methods, on the CPU and the GPU. Its reductions are maxima and sums of
// integers, so its choice depends on neither the order of the list nor the threads that share it.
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

/// A candidate in an election. The higher score wins, to 20 bits, and then the lower index.
using Rank = std::uint64_t;
inline constexpr Rank kNobody = 0;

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

// The dual objective rises along the step at a slope that falls at each breakpoint, where a
// variable flips to its other bound. In place of sorting, the falls are summed in buckets of ratio,
// 16 to an octave, and the step passes every bucket before the one that uses up the slope.

inline constexpr int kBuckets = 1024;
inline constexpr std::uint32_t kWholeSlope = 1 << 20;
inline constexpr int kMostFlips = 512;

PIVOTRY_HOST_DEVICE inline int bucket_of(const Breakpoint& point) {
  constexpr int kFirst = (1023 - 40) * 16;  // That of 2⁻⁴⁰.
  const int bucket = static_cast<int>(bits_of(point.step()) >> 48) - kFirst;
  if (bucket < 0) return 0;
  return bucket < kBuckets ? bucket : kBuckets - 1;
}

/// What a breakpoint takes of the slope, rounded up, and by enough to keep within kMostFlips.
PIVOTRY_HOST_DEVICE inline std::uint32_t slope_share(double fall, double slope) {
  if (!(fall < slope)) return kWholeSlope;
  const auto share = static_cast<std::uint32_t>(fall / slope * kWholeSlope) + 1;
  return share > kWholeSlope / kMostFlips ? share : kWholeSlope / kMostFlips;
}

/// Harris's two passes over the machine's breakpoints from the bucket `first` on: of those within
/// the longest step that breaks no tolerance, the largest pivot. Returns its place in the list, or
/// −1 if there are none.
template <class Machine>
PIVOTRY_HOST_DEVICE int harris_test(Machine& machine, double tolerance, int first) {
  const auto allowed = static_cast<float>(tolerance);
  const std::uint64_t shortest = machine.largest([&](const Breakpoint& point) -> std::uint64_t {
    if (bucket_of(point) < first) return 0;
    const double step = point.ratio + allowed / point.size;
    return ~bits_of(step > 0 ? step : 0);
  });
  if (shortest == 0) return -1;
  const double limit = from_bits(~shortest);
  return machine.find_best([&](const Breakpoint& point) {
    const bool within = point.ratio <= limit && bucket_of(point) >= first;
    return within ? rank(point.size, point.index) : kNobody;
  });
}

/// The long step, which passes the buckets before `first`. If that ends on a pivot much smaller
/// than one that it passed, it goes back to the last large one.
template <class Machine>
PIVOTRY_HOST_DEVICE int long_step_test(Machine& machine, double tolerance, int first) {
  constexpr double kMuchSmaller = 0.1;
  const int chosen = harris_test(machine, tolerance, first);
  if (chosen < 0 || first == 0) return chosen;
  const double size = machine.breakpoint(chosen).size;
  const int earlier = machine.find_best([&](const Breakpoint& point) {
    const bool better = size < kMuchSmaller && size < kMuchSmaller * point.size;
    return better && bucket_of(point) < first ? rank(point.step(), point.index) : kNobody;
  });
  return earlier < 0 ? chosen : earlier;
}

}  // namespace pivotry::lp
