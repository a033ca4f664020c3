// The forms in which a determinant is given.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "dense/careful.hpp"

namespace pivotry::dense {

template <class T>
Determinant<T> in_every_form(const SplitDeterminant<T>& split) {
  const auto& [result, mantissa, exponent] = split;
  if (mantissa == 0.0) return {result, 0, -std::numeric_limits<double>::infinity(), 0};
  constexpr Index kBeyondRange = 4096;
  const auto shift = static_cast<int>(std::clamp(exponent, -kBeyondRange, kBeyondRange));
  return {result, core::convert<T>(mantissa / std::abs(mantissa)),
          std::log(std::abs(mantissa)) + static_cast<double>(exponent) * std::numbers::ln2,
          core::convert<T>(core::times_power_of_two(mantissa, shift))};
}

/// What det() makes of slogdet()'s result.
template <class T>
Determinant<T> with_range_judged(Determinant<T> result) {
  const bool fits = core::is_finite(result.value) && !core::is_negligible(result.value);
  if (result.status == Status::ok && !fits) result.status = Status::out_of_range;
  return result;
}

}  // namespace pivotry::dense
