// Proofs that a matrix is regular. Rounding seldom leaves an exactly zero pivot in a singular one.
//
// The computed factors have L·U = P·A + E with |E| ≤ γ·|L|·|U| (Higham, Accuracy and Stability of
// Numerical Algorithms, theorems 9.3 and 10.3). If A·v = 0 then v = (L·U)⁻¹·E·v, so A is regular if
//
//   γ·|(L·U)⁻¹|·|L|·|U| has a spectral radius under 1.
//
// Given the order of the pivots, that radius is blind to the scales of rows and columns.
#pragma once

#include "pivotry/tiny/extended_elimination.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

template <class V>
inline constexpr Real<V> kRoundoff = static_cast<Real<V>>(sizeof(Real<V>) == 4 ? 0x1p-24 : 0x1p-53);

/// γ for the elimination: a rounding for each real product in an entry, those of the division by
/// way of a reciprocal, and a margin for the test's own.
template <class V, int kN>
inline constexpr Real<V> kEliminationError = (kIsReal<V> ? kN + 4 : 2 * kN + 8) * kRoundoff<V>;

/// The exponent of λ, for which underflow adds at most λ·u to a result. CuPy has NVRTC flush
/// subnormal floats to 0, and no macro tells of that.
#ifdef __CUDACC_RTC__
template <class R>
inline constexpr int kUnderflow = 1 - Format<R>::kBias + (sizeof(R) == 4 ? 24 : 0);
#else
template <class R>
inline constexpr int kUnderflow = 1 - Format<R>::kBias;
#endif

/// Finds the weights w that equilibrate U's columns, and returns underflow's errors in a row of
/// E·w, over γ.
template <class Upper, class R, int kN>
PIVOTRY_TINY_INLINE R weigh_columns(const Upper& upper, R (&w)[kN]) {
  R underflow = kN;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = 0; j < kN; ++j) {
    std::uint32_t key = 0;
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i <= j; ++i) key = larger_key(key, upper(i, j));
    w[j] = Scale<R>(key).factor;
    underflow += w[j];
  }
  return underflow * power_of_two<R>(kUnderflow<R> + 2);
}

/// The O(N²) proof, which serves nearly all matrices. A triangle's inverse is at most that of its
/// comparison matrix M, so it suffices that γ·M(U)⁻¹·M(L)⁻¹·|L|·|U|·w < w for some positive w. With
/// kCholesky the factors are L alone, and otherwise L and U.
template <bool kCholesky, class V, int kN>
PIVOTRY_TINY_INLINE bool is_regular_by_comparison(const Matrix<V, kN>& factors) {
  using R = Real<V>;
  const auto upper = [&](int i, int j) { return kCholesky ? factors.at[j][i] : factors.at[i][j]; };

  R w[kN];
  const R underflow = weigh_columns(upper, w);

  // y = |U|·w, and t = M(L)⁻¹·|L|·y.
  R t[kN];
  R y_plus_t[kN];
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int i = 0; i < kN; ++i) {
    R y = 0;
    PIVOTRY_TINY_UNROLL
    for (int j = i; j < kN; ++j) y += sum_of_parts(upper(i, j)) * w[j];
    R sum = underflow;
    PIVOTRY_TINY_UNROLL
    for (int k = 0; k < i; ++k) sum += sum_of_parts(factors.at[i][k]) * y_plus_t[k];
    t[i] = y + (kCholesky ? sum * plain_reciprocal(real_part(factors.at[i][i])) : sum);
    y_plus_t[i] = y + t[i];
  }

  // t ← M(U)⁻¹·t, which must stay under w/γ. A NaN fails.
  constexpr R kLimit = 1 / kEliminationError<V, kN>;
  bool regular = true;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int i = kN - 1; i >= 0; --i) {
    PIVOTRY_TINY_UNROLL
    for (int j = i + 1; j < kN; ++j) t[i] += sum_of_parts(upper(i, j)) * t[j];
    const R ratio = t[i] * plain_reciprocal(from_key<R>(size_key(upper(i, i))) * w[i]);
    regular &= ratio < kLimit;
    t[i] = ratio * w[i];
  }
  return regular;
}

/// An O(N³) proof in plain arithmetic, since in float M(U)⁻¹·M(L)⁻¹ is too large for most large
/// matrices. With W = diag(w) as above and X the computed inverse of L·U·W, it suffices that each
/// row of 3γ·|X|·|L|·|U|·W sums to less than 1, as in is_regular_by_inverse(). The entries of U·W
/// are small, so underflow in X is negligible beside that 1. An overflow fails.
template <bool kCholesky, class V, int kN>
PIVOTRY_TINY_OUTLINE bool is_regular_by_rows(const Matrix<V, kN>& factors) {
  using R = Real<V>;
  const auto upper = [&](int i, int j) {
    return kCholesky ? conjugate(factors.at[j][i]) : factors.at[i][j];
  };

  R w[kN];
  const R underflow = weigh_columns(upper, w);

  // y = |U|·w, and t = |L|·y.
  R y[kN];
  R t[kN];
  PIVOTRY_TINY_ROLLED
  for (int i = 0; i < kN; ++i) {
    y[i] = 0;
    for (int j = i; j < kN; ++j) y[i] += sum_of_parts(upper(i, j)) * w[j];
    t[i] = underflow + (kCholesky ? real_part(factors.at[i][i]) * y[i] : y[i]);
    for (int k = 0; k < i; ++k) t[i] += sum_of_parts(factors.at[i][k]) * y[k];
  }

  bool regular = true;
  PIVOTRY_TINY_ROLLED
  for (int row = 0; row < kN; ++row) {
    V x[kN] = {};
    x[row] = from_real<V>(1);
    PIVOTRY_TINY_ROLLED
    for (int j = row; j < kN; ++j) {
      V sum = x[j];
      for (int k = row; k < j; ++k) sum = minus_product(sum, x[k], upper(k, j) * w[j]);
      x[j] = Pivot<V, false>(upper(j, j) * w[j]).divide(sum);
    }
    R total = 0;
    PIVOTRY_TINY_ROLLED
    for (int j = kN - 1; j >= 0; --j) {
      V sum = x[j];
      for (int k = j + 1; k < kN; ++k) sum = minus_product(sum, x[k], factors.at[k][j]);
      x[j] = kCholesky ? sum * plain_reciprocal(real_part(factors.at[j][j])) : sum;
      total += sum_of_parts(x[j]) * t[j];
    }
    regular &= 3 * kEliminationError<V, kN> * total < 1;
  }
  return regular;
}

/// The proofs that need no extended range.
template <bool kCholesky, class V, int kN>
PIVOTRY_TINY_INLINE bool is_plainly_regular(const Matrix<V, kN>& factors) {
  if constexpr (kIsSmall<kN>) {
    return is_regular_by_comparison<kCholesky>(factors);
  } else {
    return is_regular_by_comparison<kCholesky>(factors) || is_regular_by_rows<kCholesky>(factors);
  }
}

/// Whether the nonnegative M has a spectral radius under 1. It has just if I − M is an M-matrix,
/// and so has positive pivots.
template <int kN>
PIVOTRY_TINY_OUTLINE bool is_contraction(Magnitude (&m)[kN][kN]) {
  PIVOTRY_TINY_ROLLED
  for (int k = 0; k < kN; ++k) {
    const Magnitude pivot = Magnitude::of(1).minus(m[k][k]);
    if (pivot.mantissa <= 0) return false;
    PIVOTRY_TINY_ROLLED
    for (int i = k + 1; i < kN; ++i) {
      const Magnitude multiplier = quotient(m[i][k], pivot);
      PIVOTRY_TINY_ROLLED
      for (int j = k + 1; j < kN; ++j) m[i][j] = plus_product(m[i][j], multiplier, m[k][j]);
    }
  }
  return true;
}

/// The O(N³) proof, from the computed inverse X of finite factors with no zero pivot. Its two
/// substitutions err as the elimination does, so |X·P·A − I| ≤ 3γ·|X|·|L|·|U|. If the factors were
/// made in plain arithmetic, underflow adds up to γ·λ·(1 + |uⱼⱼ|) to column j of E.
template <class V, int kN>
PIVOTRY_TINY_OUTLINE bool is_regular_by_inverse(const ExtendedLu<V, kN>& lu, bool may_underflow) {
  const auto gamma = Magnitude::of(static_cast<float>(3 * kEliminationError<V, kN>));
  const auto lambda = Magnitude::of(may_underflow ? 1 : 0, kUnderflow<Real<V>>);
  Magnitude m[kN][kN];
  PIVOTRY_TINY_ROLLED
  for (int i = 0; i < kN; ++i) {
    Extended<V> x[kN];
    row_of_inverse(lu, i, x);
    Magnitude(&row)[kN] = m[i];
    Magnitude underflow{};
    PIVOTRY_TINY_ROLLED
    for (int j = 0; j < kN; ++j) {  // |x|·|L|.
      row[j] = magnitude(x[j]);
      underflow = plus_product(underflow, row[j], lambda);
      PIVOTRY_TINY_ROLLED
      for (int k = j + 1; k < kN; ++k) {
        row[j] = plus_product(row[j], magnitude(x[k]), magnitude(lu(k, j)));
      }
    }
    PIVOTRY_TINY_ROLLED
    for (int j = kN - 1; j >= 0; --j) {  // Times |U|.
      Magnitude sum = plus_product(underflow, underflow, magnitude(lu(j, j)));
      PIVOTRY_TINY_ROLLED
      for (int k = 0; k <= j; ++k) sum = plus_product(sum, row[k], magnitude(lu(k, j)));
      row[j] = sum.times(gamma).normalized();
    }
  }
  return is_contraction(m);
}

/// Whether the pivots and those proofs settle the status of plain factors, as that of their
/// determinant.
template <class V, int kN>
PIVOTRY_TINY_INLINE bool is_settled(const LuFactors<V, kN>& factors) {
  const bool proved = is_plainly_regular<false>(factors.lu);
  return proved || factors.determinant.status() != Status::ok;
}

template <class V, int kN>
PIVOTRY_TINY_INLINE Status status_by_inverse(const ExtendedLu<V, kN>& lu, bool may_underflow) {
  const Status status = lu.plain.determinant.status();
  return status != Status::ok || is_regular_by_inverse(lu, may_underflow) ? status
                                                                          : Status::singular;
}

}  // namespace pivotry::tiny::detail
