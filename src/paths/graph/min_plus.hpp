// Sums of weights that never wrap, for host code and kernels alike.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/host_device.hpp"
#include "pivotry/paths.hpp"

/// Calls INSTANTIATE(T) for each type of weight.
#define PIVOTRY_FOR_EACH_WEIGHT(INSTANTIATE) \
  INSTANTIATE(std::int32_t) INSTANTIATE(std::int64_t) INSTANTIATE(float) INSTANTIATE(double)

namespace pivotry::paths {

/// The length of a path that exists but is too long for T. It stays so whatever is added to it.
/// Parts of shortest paths are shortest paths, so none is left at the end if every distance fits.
template <class T>
inline constexpr T kTooFar = std::numeric_limits<T>::max() - (std::is_integral_v<T> ? 1 : 0);

/// What a sum gives that is too far below zero. Some distance is then out of range.
template <class T>
inline constexpr T kTooLow = std::numeric_limits<T>::lowest();

/// Whether sums up to this magnitude, with room for rounding, stay between kTooLow and kTooFar.
template <class T>
bool safely_in_range(double magnitude) {
  return magnitude < 0.999 * static_cast<double>(kTooFar<T>);
}

/// T in 64 bits, in which checks add.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;

template <class T>
Wide<T> widened(T length) {
  return length == kNoPath<T> ? kNoPath<Wide<T>> : length;
}

/// The length of one path followed by another: a + b, kept between kTooLow and kTooFar, unless
/// either is kTooFar or kNoPath, which then stands.
template <class T>
PIVOTRY_HOST_DEVICE T join(T a, T b) {
  const T larger = a < b ? b : a;
  if (larger >= kTooFar<T>) return larger;
  if constexpr (std::is_integral_v<T>) {
    // Clamping a first keeps the sum in range.
    const T most = kTooFar<T> - (b > 0 ? b : 0);
    const T least = kTooLow<T> - (b < 0 ? b : 0);
    const T capped = a < most ? a : most;
    return (capped > least ? capped : least) + b;
  } else {
    const T sum = a + b;
    const T capped = sum < kTooFar<T> ? sum : kTooFar<T>;
    return capped > kTooLow<T> ? capped : kTooLow<T>;
  }
}

}  // namespace pivotry::paths
