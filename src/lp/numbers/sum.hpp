// Sums in the two high precisions. A `Real` is a DoubleDouble or a BigFloat.
//
// Hida, Li and Bailey, "Algorithms for quad-double precision floating point arithmetic", 2001.
#pragma once

#include <qd/dd_real.h>

#include <cmath>
#include <limits>
#include <type_traits>

#include "lp/exact/thresholds.hpp"
#include "lp/numbers/big_float.hpp"
#include "pivotry/view.hpp"

namespace pivotry::lp {

/// 106 bits in the range of double, at a tenth of a BigFloat's cost. An overflow gives NaN.
using DoubleDouble = dd_real;

inline bool is_zero(const DoubleDouble& a) {
  return a.is_zero();
}
inline bool is_negative(const DoubleDouble& a) {
  return a.is_negative();
}
inline double size_of(const DoubleDouble& a) {
  return std::abs(to_double(a));
}

inline Index exponent_of(const DoubleDouble& a) {
  return std::ilogb(to_double(a));
}
inline double times_power_of_two(const DoubleDouble& a, Index exponent) {
  return std::ldexp(to_double(a), static_cast<int>(exponent));
}

/// For a power of two of either sign, which needs no rounding.
inline DoubleDouble times_power(const DoubleDouble& a, double power) {
  return mul_pwr2(a, power);
}
inline BigFloat times_power(const BigFloat& a, double power) {
  return a * power;
}

inline Index exponent_of(double a) {
  return std::ilogb(a);
}
inline bool is_zero(double a) {
  return a == 0;
}
inline double to_double(double a) {
  return a;
}

/// An absolute value, which needs the range of a Real and few of its digits.
template <class Real>
using Size = decltype(size_of(Real()));

/// A sum of products, which knows how far to trust itself.
template <class Real>
struct Sum {
  Real value = 0.0;
  /// The sum of the terms' absolute values.
  Size<Real> size = 0.0;
  Index terms = 0;

  void add(const Real& first, double second) {
    if (second == 0 || is_zero(first)) return;
    const Real term = std::abs(second) == 1 ? times_power(first, second) : first * second;
    value = terms == 0 && is_zero(value) ? term : value + term;
    size += size_of(term);
    ++terms;
  }

  /// A bound on the error in `value`, from rounding and from underflow.
  [[nodiscard]] Size<Real> error() const {
    const auto count = static_cast<double>(terms);
    if constexpr (std::is_same_v<Real, BigFloat>) {
      return times_power_of_two(size * count, 1 + BigFloat::kSpareBits - size.bits());
    } else {
      return count * (0x1p-102 * size + std::numeric_limits<double>::min());
    }
  }
};

}  // namespace pivotry::lp
