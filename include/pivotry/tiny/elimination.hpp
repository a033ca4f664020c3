// LU factors, substitution and the Gauss-Jordan inverse of a matrix in registers.
#pragma once

#include "pivotry/status.hpp"
#include "pivotry/tiny/exchanges.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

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
  auto& lu = factors.lu.at;
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < N; ++k) {
    if (kPivoting) factors.exchanges.choose_pivot(factors.lu, k, 0);
    // With no pivoting, a zero pivot does not show that the matrix is singular, so it makes NaN.
    const Pivot<V, kPivoting> pivot(lu[k][k]);
    factors.determinant = factors.determinant.times(as_product(pivot)).normalized();
    PIVOTRY_TINY_UNROLL
    for (int i = k + 1; i < N; ++i) {
      lu[i][k] = pivot.divide(lu[i][k]);
      PIVOTRY_TINY_UNROLL
      for (int j = k + 1; j < N; ++j) lu[i][j] = minus_product(lu[i][j], lu[i][k], lu[k][j]);
    }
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
