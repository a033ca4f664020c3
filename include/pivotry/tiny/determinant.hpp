// The determinant by Gaussian elimination in registers. It keeps no factors, and it scales a column
// only if its pivot is so large or small that the plain arithmetic might leave the range.
#pragma once

#include <cstdint>

#include "pivotry/tiny/exchanges.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

/// Scales column `column`, from row `first` down, and returns the exponent that it lost.
template <class V, int N>
PIVOTRY_TINY_INLINE int scale_column(Matrix<V, N>& a, int first, int column, std::uint32_t key) {
  const Scale<Real<V>> scale(key);
  PIVOTRY_TINY_UNROLL
  for (int i = first; i < N; ++i) a.at[i][column] = a.at[i][column] * scale.factor;
  return scale.exponent;
}

/// Takes the block after row and column k to its Schur complement, and returns the pivot. With no
/// pivoting, a zero pivot does not show that the matrix is singular, so it makes NaN.
template <bool kPivoting, class V, int N>
PIVOTRY_TINY_INLINE V eliminate_column(Matrix<V, N>& a, int k) {
  const V reciprocal = moderate_reciprocal<kPivoting>(a.at[k][k]);
  PIVOTRY_TINY_UNROLL
  for (int i = k + 1; i < N; ++i) {
    const V multiplier = a.at[i][k] * reciprocal;
    PIVOTRY_TINY_UNROLL
    for (int j = k + 1; j < N; ++j) a.at[i][j] = minus_product(a.at[i][j], multiplier, a.at[k][j]);
  }
  return a.at[k][k];
}

/// ad − bc is as stable as a pivoted step, and needs no exchange and no division.
template <class V, int N>
PIVOTRY_TINY_INLINE V last_block_determinant(const Matrix<V, N>& a) {
  constexpr int k = N - 2;
  return minus_product(a.at[k][k] * a.at[k + 1][k + 1], a.at[k + 1][k], a.at[k][k + 1]);
}

/// With kLogarithmic the mantissa stays in range even if the determinant is far outside it.
template <bool kPivoting, bool kLogarithmic, class V, int N>
PIVOTRY_TINY_INLINE Product<V> eliminated_determinant(Matrix<V, N> a) {
  if constexpr (N == 1) {
    const V x = a.at[0][0];
    return {is_finite_key<V>(size_key(x)) ? x : not_a_number<V>(), 0};
  } else {
    Exchanges<N> exchanges;
    Product<V> product{};
    PIVOTRY_TINY_UNROLL
    for (int k = 0; k < N - 2; ++k) {
      const std::uint32_t key = kPivoting ? exchanges.choose_pivot(a, k, k) : size_key(a.at[k][k]);
      if (PIVOTRY_TINY_RARELY((!is_moderate<V, N>(key)))) product.exponent += scale_column(a, k, k, key);
      const V pivot = eliminate_column<kPivoting>(a, k);
      product.mantissa = k == 0 ? pivot : product.mantissa * pivot;
      if (kLogarithmic) product = product.normalized();
    }

    V last = last_block_determinant(a);
    if (PIVOTRY_TINY_RARELY((!is_moderate<V, N>(size_key(last))))) {
      PIVOTRY_TINY_UNROLL
      for (int j = N - 2; j < N; ++j) {
        product.exponent += scale_column(a, N - 2, j, larger_key(size_key(a.at[N - 2][j]), a.at[N - 1][j]));
      }
      const Product<V> scaled = Product<V>::of(last_block_determinant(a), product.exponent);
      last = scaled.mantissa;
      product.exponent = scaled.exponent;
    }
    product.mantissa = negate_if(exchanges.odd(), N == 2 ? last : product.mantissa * last);
    return product;
  }
}

}  // namespace pivotry::tiny::detail
