// The determinant by Gaussian elimination in registers. It keeps no factors, and it scales a column
// only if its pivot is so large or small that plain arithmetic might leave the range.
#pragma once

#include <cstdint>

#include "pivotry/tiny/exchanges.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

/// A pivot is moderate within a factor 2^kReach of 1: a product of N such numbers is in range.
template <class V, int kN>
inline constexpr int kReach = (Format<Real<V>>::kBias - 1) / kN - 1;

/// Scales a column, from row `first` down, to suit `key`. Returns the exponent that it lost.
template <class V, int kN>
PIVOTRY_TINY_INLINE int scale_column(Matrix<V, kN>& a, int first, int column, std::uint32_t key) {
  const Scale<Real<V>> scale(key);
  PIVOTRY_TINY_UNROLL
  for (int i = first; i < kN; ++i) a.at[i][column] = a.at[i][column] * scale.factor;
  return scale.exponent;
}

/// Takes the block after row and column k to its Schur complement, and returns the pivot. With no
/// pivoting, a zero pivot does not show that the matrix is singular, so it makes NaN.
template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_INLINE Product<V> eliminate_column(Matrix<V, kN>& a, int k) {
  constexpr int kDivisorReach = kReach<V, kN> * (kIsReal<V> ? 1 : 2);
  const V& pivot = a.at[k][k];
  int exponent = 0;
  Real<V> size = divisor<kPivoting>(pivot);
  if (PIVOTRY_TINY_RARELY(!is_near_one<kDivisorReach>(size))) {
    exponent = scale_column(a, k, k, size_key(pivot));
    size = divisor<kPivoting>(pivot);
  }

  const V inverse = reciprocal(pivot, size);
  PIVOTRY_TINY_UNROLL
  for (int i = k + 1; i < kN; ++i) {
    const V multiplier = a.at[i][k] * inverse;
    PIVOTRY_TINY_UNROLL
    for (int j = k + 1; j < kN; ++j) a.at[i][j] = minus_product(a.at[i][j], multiplier, a.at[k][j]);
  }
  return {pivot, exponent};
}

/// The last 2 × 2 block's ad − bc is as stable as a pivoted step, and needs no exchange and no
/// division. A moderate result shows that neither product overflowed or lost anything by underflow.
template <class V, int kN>
PIVOTRY_TINY_INLINE Product<V> last_block_determinant(Matrix<V, kN>& a) {
  constexpr int kFirst = kN - 2;
  constexpr int kLast = kN - 1;
  const auto cross = [&m = a.at] {
    return minus_product(m[kFirst][kFirst] * m[kLast][kLast], m[kLast][kFirst], m[kFirst][kLast]);
  };
  const V plain = cross();
  if (!PIVOTRY_TINY_RARELY((!is_near_one<kReach<V, kN>>(plain)))) return {plain, 0};

  int exponent = 0;
  PIVOTRY_TINY_UNROLL
  for (int j = kFirst; j < kN; ++j) {
    exponent += scale_column(a, kFirst, j, larger_key(size_key(a.at[kFirst][j]), a.at[kLast][j]));
  }
  return Product<V>::of(cross(), exponent);
}

/// With kLogarithmic the mantissa stays in range even if the determinant is far outside it.
template <bool kPivoting, bool kLogarithmic, class V, int kN>
PIVOTRY_TINY_INLINE Product<V> eliminated_determinant(Matrix<V, kN> a) {
  if constexpr (kN == 1) {
    return {is_finite(a) ? a.at[0][0] : not_a_number<V>(), 0};
  } else {
    Exchanges<kN> exchanges;
    Product<V> product{};
    PIVOTRY_TINY_UNROLL
    for (int k = 0; k < kN - 1; ++k) {
      const bool last = k == kN - 2;
      if (kPivoting && !last) exchanges.choose_pivot(a, k, k);
      const Product<V> factor =
          last ? last_block_determinant(a) : eliminate_column<kPivoting>(a, k);
      product = k == 0 ? factor : product.times(factor);
      if (kLogarithmic && !last) product = product.normalized();
    }
    return {negate_if(exchanges.odd(), product.mantissa), product.exponent};
  }
}

}  // namespace pivotry::tiny::detail
