// LU factors, substitution and the Gauss-Jordan inverse of a matrix in registers.
#pragma once

#include "pivotry/status.hpp"
#include "pivotry/tiny/exchanges.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

/// P·A = L·U, with L's unit diagonal left out.
template <class V, int kN>
struct LuFactors {
  Matrix<V, kN> lu;
  Exchanges<kN> exchanges;
  Product<V> determinant;
};

template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_INLINE LuFactors<V, kN> factor_lu(const Matrix<V, kN>& a) {
  LuFactors<V, kN> factors{a, {}, {from_real<V>(1), 0}};
  auto& lu = factors.lu.at;
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < kN; ++k) {
    if (kPivoting) factors.exchanges.choose_pivot(factors.lu, k, 0);
    // With no pivoting, a zero pivot does not show that the matrix is singular, so it makes NaN.
    const Pivot<V, kPivoting> pivot(lu[k][k]);
    factors.determinant = factors.determinant.times(as_product(pivot)).normalized();
    PIVOTRY_TINY_UNROLL
    for (int i = k + 1; i < kN; ++i) {
      lu[i][k] = pivot.divide(lu[i][k]);
      PIVOTRY_TINY_UNROLL
      for (int j = k + 1; j < kN; ++j) lu[i][j] = minus_product(lu[i][j], lu[i][k], lu[k][j]);
    }
  }
  if (factors.exchanges.odd()) factors.determinant.mantissa = -factors.determinant.mantissa;
  return factors;
}

/// B ← U⁻¹·L⁻¹·P·B. `status` is that of the factorization.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE Status substitute(const LuFactors<V, kN>& factors, Status status,
                                      Matrix<V, kN, kColumns>& b) {
  if (!is_finite(b)) status = Status::not_finite;
  const auto& lu = factors.lu.at;
  factors.exchanges.apply_to_rows(b);
  PIVOTRY_TINY_UNROLL
  for (int j = 0; j < kColumns; ++j) {
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) {
      PIVOTRY_TINY_UNROLL
      for (int k = 0; k < i; ++k) b.at[i][j] = minus_product(b.at[i][j], lu[i][k], b.at[k][j]);
    }
    PIVOTRY_TINY_UNROLL
    for (int i = kN - 1; i >= 0; --i) {
      PIVOTRY_TINY_UNROLL
      for (int k = kN - 1; k > i; --k) b.at[i][j] = minus_product(b.at[i][j], lu[i][k], b.at[k][j]);
      b.at[i][j] = Pivot<V>(lu[i][i]).divide(b.at[i][j]);
    }
  }
  return seal(b, status);
}

/// A ← A⁻¹. Row operations take [P·A | I] to [D | Y] for a diagonal D, and A⁻¹ = D⁻¹·Y·P. Column k
/// of Y takes the place of column k of A. Dividing by D last keeps the steps blind to the columns'
/// scales.
template <class V, int kN>
PIVOTRY_TINY_INLINE Status invert(Matrix<V, kN>& a) {
  Exchanges<kN> exchanges;
  V diagonal[kN];
  std::uint32_t largest = 0;
  bool singular = false;
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < kN; ++k) {
    exchanges.choose_pivot(a, k, 0);
    diagonal[k] = a.at[k][k];
    largest = larger_key(largest, diagonal[k]);
    singular = singular || is_zero(diagonal[k]);
    const Pivot<V> pivot(diagonal[k]);
    a.at[k][k] = from_real<V>(1);
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) {
      if (i == k) continue;
      const V multiplier = pivot.divide(a.at[i][k]);
      PIVOTRY_TINY_UNROLL
      for (int j = 0; j < kN; ++j) {
        a.at[i][j] = j == k ? -multiplier : minus_product(a.at[i][j], multiplier, a.at[k][j]);
      }
    }
  }
  PIVOTRY_TINY_UNROLL
  for (int e = 0; e < kN * kN; ++e) {
    a.at[e / kN][e % kN] = Pivot<V>(diagonal[e / kN]).divide(a.at[e / kN][e % kN]);
  }
  exchanges.apply_to_columns(a);
  return seal(a, !is_finite_key<V>(largest) ? Status::not_finite
                 : singular                 ? Status::singular
                                            : Status::ok);
}

}  // namespace pivotry::tiny::detail
