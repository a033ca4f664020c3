// Cholesky's factorization A = L·Lᴴ.
#pragma once

#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

/// Replaces A, of which only the lower triangle counts, by L. A square root lies in the
/// middle of the range, so its reciprocal needs no scaling.
template <class V, int kN>
PIVOTRY_TINY_INLINE Status factor_cholesky(Matrix<V, kN>& a) {
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int e = 0; e < kN * kN; ++e) {
    V& entry = a.at[e / kN][e % kN];
    if (e % kN >= e / kN) entry = from_real<V>(e % kN == e / kN ? real_part(entry) : 0);
  }
  const bool finite = is_finite(a);

  bool positive = true;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int k = 0; k < kN; ++k) {
    positive = positive && real_part(a.at[k][k]) > 0;
    const Real<V> root = std::sqrt(real_part(a.at[k][k]));
    const Real<V> reciprocal = plain_reciprocal(root);
    a.at[k][k] = from_real<V>(root);
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = k + 1; i < kN; ++i) {
      a.at[i][k] = a.at[i][k] * reciprocal;
      PIVOTRY_TINY_UNROLL
      for (int j = k + 1; j <= i; ++j) {
        a.at[i][j] = minus_product(a.at[i][j], a.at[i][k], conjugate(a.at[j][k]));
      }
    }
  }
  return seal(a, !finite    ? Status::not_finite
                 : positive ? Status::ok
                            : Status::not_positive_definite);
}

/// det A, which is the square of the product of L's diagonal.
template <class V, int kN>
PIVOTRY_TINY_INLINE Product<V> cholesky_determinant(const Matrix<V, kN>& l) {
  using RealProduct = Product<Real<V>>;
  RealProduct product = RealProduct::of(real_part(l.at[0][0]));
  PIVOTRY_TINY_UNROLL
  for (int k = 1; k < kN; ++k) product = product.times(RealProduct::of(real_part(l.at[k][k])));
  product = product.times(product);
  return {from_real<V>(product.mantissa), product.exponent};
}

/// B ← L⁻ᴴ·L⁻¹·B. `status` is that of the factorization.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE Status substitute_cholesky(const Matrix<V, kN>& l, Status status,
                                               Matrix<V, kN, kColumns>& b) {
  if (!is_finite(b)) status = Status::not_finite;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = 0; j < kColumns; ++j) {
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = 0; i < kN; ++i) {
      PIVOTRY_TINY_UNROLL
      for (int k = 0; k < i; ++k) b.at[i][j] = minus_product(b.at[i][j], l.at[i][k], b.at[k][j]);
      b.at[i][j] = b.at[i][j] * plain_reciprocal(real_part(l.at[i][i]));
    }
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = kN - 1; i >= 0; --i) {
      PIVOTRY_TINY_UNROLL
      for (int k = kN - 1; k > i; --k) {
        b.at[i][j] = minus_product(b.at[i][j], conjugate(l.at[k][i]), b.at[k][j]);
      }
      b.at[i][j] = b.at[i][j] * plain_reciprocal(real_part(l.at[i][i]));
    }
  }
  return seal(b, status);
}

}  // namespace pivotry::tiny::detail
