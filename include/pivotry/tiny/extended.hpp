// Extended-range arithmetic, for the rare matrix that plain arithmetic does not suit. Each number
// has an exponent of its own, so nothing overflows or underflows, and each operation rounds as
// usual.
#pragma once

#include "pivotry/tiny/elimination.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

template <class V>
using Extended = Product<V>;

/// A term of an error bound, which needs range but few digits.
using Magnitude = Extended<float>;

/// sum − x·y.
template <class V>
PIVOTRY_TINY_INLINE Extended<V> less_product(Extended<V> sum, Extended<V> x, Extended<V> y) {
  return sum.minus(x.times(y));
}

/// sum + x·y.
template <class V>
PIVOTRY_TINY_INLINE Extended<V> plus_product(Extended<V> sum, Extended<V> x, Extended<V> y) {
  return sum.minus({-(x.mantissa * y.mantissa), x.exponent + y.exponent});
}

/// y/x, for an x that is not 0.
template <class V>
PIVOTRY_TINY_INLINE Extended<V> quotient(Extended<V> y, Extended<V> x) {
  const V inverse = reciprocal(x.mantissa, divisor<false>(x.mantissa));
  return Extended<V>::of(y.mantissa * inverse, y.exponent - x.exponent);
}

/// |re x| + |im x|, which is at least |x|.
template <class V>
PIVOTRY_TINY_INLINE Real<V> sum_of_parts(V x) {
  if constexpr (kIsReal<V>) {
    return std::abs(x);
  } else {
    return std::abs(x.re) + std::abs(x.im);
  }
}

template <class V>
PIVOTRY_TINY_INLINE Magnitude magnitude(Extended<V> x) {
  return Magnitude::of(static_cast<float>(sum_of_parts(x.mantissa)), x.exponent);
}

/// LU factors in extended range. With exponents of 0, as at first, they are the plain factors.
template <class V, int kN>
struct ExtendedLu {
  [[nodiscard]] PIVOTRY_TINY_INLINE int exponent(int row, int column) const {
    const int e = row * kN + column;
    return static_cast<std::int16_t>(exponents[e / 2] >> (e % 2 * 16));
  }

  PIVOTRY_TINY_INLINE Extended<V> operator()(int row, int column) const {
    return Extended<V>::of(plain.lu.at[row][column], exponent(row, column));
  }

  /// An entry is a ratio of two minors, so up to order 16 its exponent is under 2¹⁵ in size.
  PIVOTRY_TINY_INLINE void set(int row, int column, Extended<V> x) {
    const int e = row * kN + column;
    const int shift = e % 2 * 16;
    const std::uint32_t field = is_zero(x.mantissa) ? 0 : static_cast<std::uint16_t>(x.exponent);
    plain.lu.at[row][column] = x.mantissa;
    exponents[e / 2] = (exponents[e / 2] & ~(0xffffU << shift)) | field << shift;
  }

  LuFactors<V, kN> plain;                           ///< Its entries are the mantissas.
  std::uint32_t exponents[(kN * kN + 1) / 2] = {};  ///< Two in a register.
};

}  // namespace pivotry::tiny::detail
