// Bounds, and the arithmetic that tells a small number from a rounding error.
#pragma once

#include <algorithm>
#include <cmath>

#include "pivotry/lp.hpp"

namespace pivotry::lp::presolve {

/// Numbers that differ by this share of their size are taken as equal. There is no absolute
/// tolerance, so a conflict between small numbers is not lost.
inline constexpr double kRounding = 1e-13;

/// a − b, or 0 if that is only their rounding errors.
[[nodiscard]] inline double difference(double a, double b) {
  const double result = a - b;
  return std::abs(result) < kRounding * std::abs(a) ? 0 : result;
}

/// a ≤ b, but for rounding.
[[nodiscard]] inline bool at_most(double a, double b) {
  return a <= b || difference(a, b) == 0;
}

/// A far bound would leave the other terms of a sum few digits, so no reduction computes with one.
[[nodiscard]] inline bool is_near(double bound) {
  return std::abs(bound) < 1e9;
}

/// The bound at which multiplier·value is least.
[[nodiscard]] inline Place side_for(double multiplier) {
  return multiplier > 0 ? Place::at_lower : Place::at_upper;
}

/// Where factor·value stands, if the value stands at `place`.
[[nodiscard]] inline Place scaled(Place place, double factor) {
  if (factor > 0 || place == Place::basic || place == Place::at_zero) return place;
  return place == Place::at_lower ? Place::at_upper : Place::at_lower;
}

[[nodiscard]] inline Place opposite(Place side) {
  return scaled(side, -1);
}

struct Bounds {
  double lower = -kInfinity;
  double upper = kInfinity;

  [[nodiscard]] bool is_fixed() const { return lower == upper; }
  [[nodiscard]] bool is_free() const { return lower == -kInfinity && upper == kInfinity; }

  /// The value of a variable that is not basic.
  [[nodiscard]] double at(Place place) const {
    return place == Place::at_lower ? lower : place == Place::at_upper ? upper : 0;
  }
  [[nodiscard]] bool has(Place side) const { return std::isfinite(at(side)); }
  /// The place for a variable that may stand anywhere.
  [[nodiscard]] Place rest() const {
    if (is_free()) return Place::at_zero;
    return std::abs(lower) <= std::abs(upper) ? Place::at_lower : Place::at_upper;
  }

  /// The factor is not 0.
  [[nodiscard]] Bounds times(double factor) const {
    return factor > 0 ? Bounds{factor * lower, factor * upper}
                      : Bounds{factor * upper, factor * lower};
  }
  [[nodiscard]] Bounds over(double divisor) const {
    return divisor > 0 ? Bounds{lower / divisor, upper / divisor}
                       : Bounds{upper / divisor, lower / divisor};
  }
  [[nodiscard]] Bounds minus(double shift) const {
    return {difference(lower, shift), difference(upper, shift)};
  }
  /// Those of a sum of two variables.
  [[nodiscard]] Bounds plus(Bounds other) const {
    return {difference(lower, -other.lower), difference(upper, -other.upper)};
  }
};

}  // namespace pivotry::lp::presolve
