// The choices of drivers.hpp for orders above 8. The matrix is on the stack, so nothing is copied
// to keep it in registers, and the routines share one function that factors it.
#pragma once

#include "pivotry/tiny/drivers.hpp"

namespace pivotry::tiny::detail {

/// Where an Lu keeps A.
template <class V, int kN>
using Given = std::conditional_t<kIsSmall<kN>, Stash<V, kN>, Matrix<V, kN>>;

/// Whether some column of U exceeds that of A 2^kAllowed-fold. Partial pivoting allows 2^(N−1), and
/// the residuals grow in step. Random matrices stay under 2⁴.
template <class V, int kN>
PIVOTRY_TINY_INLINE bool has_grown(const Matrix<V, kN>& a, const Matrix<V, kN>& lu) {
  constexpr int kAllowed = 5;
  bool grown = false;
  PIVOTRY_TINY_ROLLED
  for (int j = 0; j < kN; ++j) {
    SizeRange before;
    SizeRange after;
    for (int i = 0; i < kN; ++i) before.include(log_size(a.at[i][j]));
    for (int i = 0; i <= j; ++i) after.include(log_size(lu.at[i][j]));
    grown |= after.greatest - before.greatest > kAllowed * kBinade<V>;
  }
  return grown;
}

/// Makes `lu` hold A, as it is before any step.
template <class V, int kN>
PIVOTRY_TINY_INLINE void start(ExtendedLu<V, kN>& lu, const Matrix<V, kN>& a) {
  lu.plain.lu = a;
  lu.plain.exchanges = {};
  lu.plain.determinant = {from_real<V>(1), 0};
  for (std::uint32_t& pair : lu.exponents) pair = 0;
}

/// Factors A, which has this margin, and returns it. Growth leaves none, so that solutions are
/// refined.
template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_OUTLINE int factor_large(const Matrix<V, kN>& a, int margin, ExtendedLu<V, kN>& lu) {
  if (margin != kNoMargin) {
    start(lu, a);
    eliminate<kPivoting>(lu.plain);
    if (!kPivoting || !has_grown(a, lu.plain.lu)) return margin;
  }
  if constexpr (kPivoting) {
    start(lu, a);
    factor_by_matching(lu);
  }
  return kNoMargin;
}

template <bool kPivoting, bool kLogarithmic, class V, int kN, IfLarge<kN> = 0>
PIVOTRY_TINY_INLINE auto determinant_of(const Matrix<V, kN>& a) {
  ExtendedLu<V, kN> lu;
  factor_large<kPivoting>(a, kPivoting ? scaling_margin<false, kModerate<V>>(a) : kAnyMargin, lu);
  if constexpr (kLogarithmic) {
    return lu.plain.determinant;
  } else {
    return lu.plain.determinant.value();
  }
}

template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_OUTLINE void factor_and_prove(const Matrix<V, kN>& a, Factorization<V, kN>& factors) {
  factors.margin = factor_large<kPivoting>(a, solving_margin<kPivoting>(a), factors.lu);
  const bool plain = !factors.is_extended();
  factors.status = plain && is_settled(factors.lu.plain) ? factors.lu.plain.determinant.status()
                                                         : status_by_inverse(factors.lu, plain);
}

template <bool kPivoting, class V, int kN, IfLarge<kN> = 0>
PIVOTRY_TINY_INLINE Factorization<V, kN> factorization_of(const Matrix<V, kN>& a,
                                                          Matrix<V, kN>& given) {
  given = a;
  Factorization<V, kN> factors;
  factor_and_prove<kPivoting>(given, factors);
  return factors;
}

/// B ← A⁻¹·B.
template <class V, int kN, int kColumns, IfLarge<kN> = 0>
PIVOTRY_TINY_OUTLINE Status solve_by_factors(const Factorization<V, kN>& factors,
                                             const Matrix<V, kN>& a, Matrix<V, kN, kColumns>& b) {
  if (factors.is_extended()) return substitute_extended(factors.lu, factors.status, b, &a);
  const Matrix<V, kN, kColumns> sides = b;
  const Status status = has_moderate_columns(b)
                            ? substitute(factors.lu.plain, factors.status, b)
                            : substitute_extended(factors.lu, factors.status, b);
  return is_in_doubt(b, status, factors.margin) ? confirm(a, sides, b, factors.margin) : status;
}

template <bool kPivoting, class V, int kN, int kColumns, IfLarge<kN> = 0>
PIVOTRY_TINY_INLINE Status solve_system(const Matrix<V, kN>& a, Matrix<V, kN, kColumns>& b) {
  Factorization<V, kN> factors;
  factor_and_prove<kPivoting>(a, factors);
  return solve_by_factors(factors, a, b);
}

/// A ← A⁻¹, as the refined solution of Aᵀ·Xᵀ = I, so that X·A − I is small despite any growth. `lu`
/// is room for the factors.
template <class V, int kN>
PIVOTRY_TINY_OUTLINE Status invert_refined(Matrix<V, kN>& a, ExtendedLu<V, kN>& lu) {
  Matrix<V, kN> x;
  PIVOTRY_TINY_ROLLED
  for (int e = 0; e < kN * kN; ++e) {
    const int i = e / kN;
    const int j = e % kN;
    exchange_if(i < j, a.at[i][j], a.at[j][i]);
    x.at[i][j] = from_real<V>(i == j ? 1 : 0);
  }
  factor_large<true>(a, kNoMargin, lu);
  const Status status = substitute_extended(lu, status_by_inverse(lu, false), x, &a);
  PIVOTRY_TINY_ROLLED
  for (int e = 0; e < kN * kN; ++e) a.at[e / kN][e % kN] = x.at[e % kN][e / kN];
  return status;
}

template <class V, int kN, IfLarge<kN> = 0>
PIVOTRY_TINY_OUTLINE Status invert_in_place(Matrix<V, kN>& a) {
  ExtendedLu<V, kN> lu;
  const int margin = solving_margin<true>(a);
  if (margin == kNoMargin || factor_large<true>(a, margin, lu) == kNoMargin)
    return invert_refined(a, lu);
  if (!is_settled(lu.plain)) return invert_extended(lu, status_by_inverse(lu, true), a);
  return invert(lu.plain, lu.plain.determinant.status(), a);
}

}  // namespace pivotry::tiny::detail
