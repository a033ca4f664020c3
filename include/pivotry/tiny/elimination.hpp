// Gaussian and Gauss-Jordan elimination of a matrix in registers.
#pragma once

#include "pivotry/status.hpp"
#include "pivotry/tiny/exchanges.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

/// One step of LU: column k below the diagonal becomes the multipliers, and the block after it the
/// Schur complement. Returns the pivot. With no pivoting, a zero pivot does not show that the
/// matrix is singular, so it must make NaN.
template <bool kPivoting, class V, int N>
PIVOTRY_TINY_INLINE Product<V> eliminate_below(Matrix<V, N>& a, int k) {
  const Pivot<V> pivot(a.at[k][k]);
  PIVOTRY_TINY_UNROLL
  for (int i = k + 1; i < N; ++i) {
    const V multiplier = kPivoting ? pivot.divide(a.at[i][k]) : a.at[i][k] * pivot.inverse();
    a.at[i][k] = multiplier;
    PIVOTRY_TINY_UNROLL
    for (int j = k + 1; j < N; ++j) a.at[i][j] = minus_product(a.at[i][j], multiplier, a.at[k][j]);
  }
  return as_product(pivot);
}

/// ad − bc for the last 2 × 2 block, with its columns scaled. This is as stable as a pivoted step,
/// and needs no exchange and no division.
template <class V, int N>
PIVOTRY_TINY_INLINE Product<V> last_block_determinant(const Matrix<V, N>& m) {
  const V a = m.at[N - 2][N - 2];
  const V b = m.at[N - 2][N - 1];
  const V c = m.at[N - 1][N - 2];
  const V d = m.at[N - 1][N - 1];
  const Scale<Real<V>> left(larger_key(size_key(a), c));
  const Scale<Real<V>> right(larger_key(size_key(b), d));
  return Product<V>::of(
      minus_product((a * left.factor) * (d * right.factor), c * left.factor, b * right.factor),
      left.exponent + right.exponent);
}

/// With kAnyRange the product is normalized at each step, as a logarithm of any size needs.
template <bool kPivoting, bool kAnyRange, class V, int N>
PIVOTRY_TINY_INLINE Product<V> eliminated_determinant(Matrix<V, N> a) {
  if constexpr (N == 1) {
    return Product<V>::of(a.at[0][0]);
  } else {
    Exchanges<N> exchanges;
    Product<V> product{};
    PIVOTRY_TINY_UNROLL
    for (int k = 0; k < N - 1; ++k) {
      const bool last = k == N - 2;
      if (kPivoting && !last) exchanges.choose_pivot(a, k, k);
      const Product<V> factor = last ? last_block_determinant(a) : eliminate_below<kPivoting>(a, k);
      product = k == 0 ? factor : product.times(factor);
      if (kAnyRange) product = product.normalized();
    }
    if (exchanges.odd()) product.mantissa = -product.mantissa;
    return product;
  }
}

/// P·A = L·U, with L's unit diagonal left out.
template <class V, int N>
struct LuFactors {
  Matrix<V, N> lu;
  Exchanges<N> exchanges;
  Product<V> determinant;
};

template <bool kPivoting, class V, int N>
PIVOTRY_TINY_INLINE LuFactors<V, N> factor_lu(const Matrix<V, N>& a) {
  LuFactors<V, N> factors{a, {}, {from_real<V>(1), 0}};
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < N; ++k) {
    if (kPivoting) factors.exchanges.choose_pivot(factors.lu, k, 0);
    const Product<V> pivot = eliminate_below<kPivoting>(factors.lu, k);
    factors.determinant = factors.determinant.times(pivot).normalized();
  }
  if (factors.exchanges.odd()) factors.determinant.mantissa = -factors.determinant.mantissa;
  return factors;
}

/// B ← U⁻¹·L⁻¹·P·B.
template <class V, int N, int kColumns>
PIVOTRY_TINY_INLINE Status substitute(const LuFactors<V, N>& factors, Matrix<V, N, kColumns>& b) {
  const Status status = is_finite(b) ? factors.determinant.status() : Status::not_finite;
  const auto& lu = factors.lu.at;
  factors.exchanges.apply_to_rows(b);
  PIVOTRY_TINY_UNROLL
  for (int j = 0; j < kColumns; ++j) {
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < N; ++i) {
      PIVOTRY_TINY_UNROLL
      for (int k = 0; k < i; ++k) b.at[i][j] = minus_product(b.at[i][j], lu[i][k], b.at[k][j]);
    }
    PIVOTRY_TINY_UNROLL
    for (int i = N - 1; i >= 0; --i) {
      PIVOTRY_TINY_UNROLL
      for (int k = N - 1; k > i; --k) b.at[i][j] = minus_product(b.at[i][j], lu[i][k], b.at[k][j]);
      b.at[i][j] = Pivot<V>(lu[i][i]).divide(b.at[i][j]);
    }
  }
  return seal(b, status);
}

/// A ← A⁻¹. Row operations take [P·A | I] to [D | Y] for a diagonal D, and A⁻¹ = D⁻¹·Y·P. Column k
/// of Y takes the place of column k of A. Dividing by D last keeps the steps blind to the columns'
/// scales.
template <class V, int N>
PIVOTRY_TINY_INLINE Status invert(Matrix<V, N>& a) {
  Exchanges<N> exchanges;
  V diagonal[N];
  std::uint32_t largest = 0;
  bool singular = false;
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < N; ++k) {
    exchanges.choose_pivot(a, k, 0);
    diagonal[k] = a.at[k][k];
    largest = larger_key(largest, diagonal[k]);
    singular = singular || is_zero(diagonal[k]);
    const Pivot<V> pivot(diagonal[k]);
    a.at[k][k] = from_real<V>(1);
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < N; ++i) {
      if (i == k) continue;
      const V multiplier = pivot.divide(a.at[i][k]);
      PIVOTRY_TINY_UNROLL
      for (int j = 0; j < N; ++j) {
        a.at[i][j] = j == k ? -multiplier : minus_product(a.at[i][j], multiplier, a.at[k][j]);
      }
    }
  }
  PIVOTRY_TINY_UNROLL
  for (int e = 0; e < N * N; ++e) {
    a.at[e / N][e % N] = Pivot<V>(diagonal[e / N]).divide(a.at[e / N][e % N]);
  }
  exchanges.apply_to_columns(a);
  return seal(a, !is_finite_key<V>(largest) ? Status::not_finite
                 : singular                 ? Status::singular
                                            : Status::ok);
}

}  // namespace pivotry::tiny::detail
