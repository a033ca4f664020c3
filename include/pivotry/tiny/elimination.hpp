// The LU factors of a matrix in plain arithmetic, and the solutions and the inverse that they give.
#pragma once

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

/// Replaces A, which `factors` holds with no exchanges and a determinant of 1, by its factors.
template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_INLINE void eliminate(LuFactors<V, kN>& factors) {
  auto& lu = factors.lu.at;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int k = 0; k < kN; ++k) {
    if (kPivoting) factors.exchanges.choose_pivot(factors.lu, k, 0);
    // With no pivoting, a zero pivot does not show that the matrix is singular, so it makes NaN.
    const Pivot<V, kPivoting> pivot(lu[k][k]);
    factors.determinant = factors.determinant.times(as_product(pivot)).normalized();
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = k + 1; i < kN; ++i) {
      lu[i][k] = pivot.divide(lu[i][k]);
      PIVOTRY_TINY_UNROLL
      for (int j = k + 1; j < kN; ++j) lu[i][j] = minus_product(lu[i][j], lu[i][k], lu[k][j]);
    }
  }
  if (factors.exchanges.odd()) factors.determinant.mantissa = -factors.determinant.mantissa;
}

template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_INLINE LuFactors<V, kN> factor_lu(const Matrix<V, kN>& a) {
  LuFactors<V, kN> factors{a, {}, {from_real<V>(1), 0}};
  eliminate<kPivoting>(factors);
  return factors;
}

/// B ← U⁻¹·L⁻¹·P·B. `status` is that of the factorization.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE Status substitute(const LuFactors<V, kN>& factors, Status status,
                                      Matrix<V, kN, kColumns>& b) {
  if (!is_finite(b)) status = Status::not_finite;
  const auto& lu = factors.lu.at;
  factors.exchanges.apply_to_rows(b);
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = 0; j < kColumns; ++j) {
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = 0; i < kN; ++i) {
      PIVOTRY_TINY_UNROLL
      for (int k = 0; k < i; ++k) b.at[i][j] = minus_product(b.at[i][j], lu[i][k], b.at[k][j]);
    }
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = kN - 1; i >= 0; --i) {
      PIVOTRY_TINY_UNROLL
      for (int k = kN - 1; k > i; --k) b.at[i][j] = minus_product(b.at[i][j], lu[i][k], b.at[k][j]);
      b.at[i][j] = Pivot<V>(lu[i][i]).divide(b.at[i][j]);
    }
  }
  return seal(b, status);
}

/// X ← A⁻¹ = D⁻¹·V⁻¹·L⁻¹·P, where U = V·D for U's diagonal D. V is blind to the scales of A's
/// columns, so nothing overflows before the last division. `status` is that of the factorization.
template <class V, int kN>
PIVOTRY_TINY_INLINE Status invert(const LuFactors<V, kN>& factors, Status status,
                                  Matrix<V, kN>& inverse) {
  const auto& lu = factors.lu.at;
  auto& x = inverse.at;
  // X·V = I, from the first column on.
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = 0; j < kN; ++j) {
    const Pivot<V> pivot(lu[j][j]);
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int k = 0; k < j; ++k) {
      const V v = pivot.divide(lu[k][j]);
      x[k][j] = -v;
      PIVOTRY_TINY_UNROLL
      for (int i = 0; i < k; ++i) x[i][j] = minus_product(x[i][j], x[i][k], v);
    }
    x[j][j] = from_real<V>(1);
  }
  // X·L = V⁻¹, from the last column back.
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = kN - 2; j >= 0; --j) {
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = 0; i < kN; ++i) {
      if (i > j) x[i][j] = V{};
      PIVOTRY_TINY_UNROLL
      for (int k = j + 1; k < kN; ++k) x[i][j] = minus_product(x[i][j], x[i][k], lu[k][j]);
    }
  }
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int e = 0; e < kN * kN; ++e) {
    x[e / kN][e % kN] = Pivot<V>(lu[e / kN][e / kN]).divide(x[e / kN][e % kN]);
  }
  factors.exchanges.apply_to_columns(inverse);
  return seal(inverse, status);
}

}  // namespace pivotry::tiny::detail
