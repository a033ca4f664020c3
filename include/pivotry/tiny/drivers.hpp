// Each routine's choice between plain elimination in registers and the rare path in extended range.
#pragma once

#include "pivotry/status.hpp"
#include "pivotry/tiny/cholesky.hpp"
#include "pivotry/tiny/determinant.hpp"
#include "pivotry/tiny/elimination.hpp"
#include "pivotry/tiny/extended_elimination.hpp"
#include "pivotry/tiny/moderate_determinant.hpp"
#include "pivotry/tiny/singularity.hpp"
#include "pivotry/tiny/well_scaled.hpp"

namespace pivotry::tiny::detail {

template <class V, int kN>
PIVOTRY_TINY_INLINE ExtendedLu<V, kN> matched_factors(const Matrix<V, kN>& a) {
  ExtendedLu<V, kN> lu{{a, {}, {}}};
  factor_by_matching(lu);
  return lu;
}

/// kLogarithmic is as for eliminated_determinant(), whose ad − bc suits any matrix of order 2.
template <bool kPivoting, bool kLogarithmic, class V, int kN>
PIVOTRY_TINY_INLINE auto determinant_of(const Matrix<V, kN>& a) {
  const auto finish = [](const Product<V>& product) {
    if constexpr (kLogarithmic) {
      return product;
    } else {
      return product.value();
    }
  };
  constexpr bool kTested = kPivoting && kN > 2;
  constexpr bool kPlain = kTested && !kLogarithmic && sizeof(Real<V>) == 8;
  if constexpr (kTested) {
    if (PIVOTRY_TINY_RARELY((!is_well_scaled<false, kPlain ? kPlainReach<kN> : kModerate<V>>(a)))) {
      return finish(matched_factors(a).plain.determinant);
    }
  }
  if constexpr (kPlain) {
    return moderate_determinant(a);
  } else {
    return finish(eliminated_determinant<kPivoting, kLogarithmic>(a));
  }
}

template <class V, int kN>
PIVOTRY_TINY_INLINE bool needs_matching(const Matrix<V, kN>& a) {
  return !is_well_scaled<true, kModerate<V>>(a);
}

/// What an Lu holds.
template <class V, int kN>
struct Factorization {
  ExtendedLu<V, kN> lu;
  Status status;
  bool is_extended;
};

template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_INLINE Factorization<V, kN> factorization_of(const Matrix<V, kN>& a) {
  if (PIVOTRY_TINY_RARELY(kPivoting && needs_matching(a))) {
    const ExtendedLu<V, kN> lu = matched_factors(a);
    const Status status = status_by_inverse(lu, false);
    return {lu, status, true};
  }
  const LuFactors<V, kN> factors = factor_lu<kPivoting>(a);
  Status status = factors.determinant.status();
  if (PIVOTRY_TINY_RARELY(!is_settled(factors))) {
    status = status_by_inverse(ExtendedLu<V, kN>{factors}, true);
  }
  return {{factors}, status, false};
}

/// B ← A⁻¹·B.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE Status solve_by_factors(const Factorization<V, kN>& factors,
                                            Matrix<V, kN, kColumns>& b) {
  if (PIVOTRY_TINY_RARELY(factors.is_extended || !has_moderate_columns(b))) {
    Matrix<V, kN, kColumns> x = b;
    const Status status = substitute_extended(ExtendedLu<V, kN>(factors.lu), factors.status, x);
    b = x;
    return status;
  }
  return substitute(factors.lu.plain, factors.status, b);
}

/// B ← A⁻¹·B. Here and in invert_in_place(), a rare path does all that is left of the work, so no
/// register has to outlive its calls.
template <bool kPivoting, class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE Status solve_system(const Matrix<V, kN>& a, Matrix<V, kN, kColumns>& b) {
  const bool moderate = has_moderate_columns(b);
  if (PIVOTRY_TINY_RARELY(kPivoting && needs_matching(a))) {
    const Matrix<V, kN> given = a;
    Matrix<V, kN, kColumns> x = b;
    const ExtendedLu<V, kN> lu = matched_factors(a);
    const Status status = substitute_extended(lu, status_by_inverse(lu, false), x, &given);
    b = x;
    return status;
  }
  const LuFactors<V, kN> factors = factor_lu<kPivoting>(a);
  if (PIVOTRY_TINY_RARELY(!is_settled(factors) || !moderate)) {
    Matrix<V, kN, kColumns> x = b;
    const ExtendedLu<V, kN> lu{factors};
    const Status status = substitute_extended(lu, status_by_inverse(lu, true), x);
    b = x;
    return status;
  }
  return substitute(factors, factors.determinant.status(), b);
}

/// A ← A⁻¹.
template <class V, int kN>
PIVOTRY_TINY_INLINE Status invert_in_place(Matrix<V, kN>& a) {
  const auto finish_rarely = [&a](const ExtendedLu<V, kN>& lu, bool may_underflow) {
    Matrix<V, kN> x;
    const Status status = invert_extended(lu, status_by_inverse(lu, may_underflow), x);
    a = x;
    return status;
  };
  if (PIVOTRY_TINY_RARELY(needs_matching(a))) return finish_rarely(matched_factors(a), false);
  const LuFactors<V, kN> factors = factor_lu<true>(a);
  if (PIVOTRY_TINY_RARELY(!is_settled(factors))) return finish_rarely({factors}, true);
  return invert(factors, factors.determinant.status(), a);
}

/// Whether the real part of each diagonal entry lies within a factor 2^kReach of 1.
template <int kReach, class V, int kN>
PIVOTRY_TINY_INLINE bool has_diagonal_within(const Matrix<V, kN>& a) {
  bool within = true;
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < kN; ++k) within &= is_near_one<kReach>(real_part(a.at[k][k]));
  return within;
}

/// A ← L, as factor_cholesky(), and singular unless A is proved regular. Cholesky's method is blind
/// to a symmetric scaling, but its products can underflow, so an extreme diagonal is scaled to
/// near 1.
template <class V, int kN>
PIVOTRY_TINY_INLINE Status factor_definite(Matrix<V, kN>& a) {
  using R = Real<V>;
  const bool extreme = !has_diagonal_within<kModerate<V>>(a);
  int exponents[kN] = {};
  bool finite = true;
  if (PIVOTRY_TINY_RARELY(extreme)) {
    finite = is_finite(a);
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) {
      exponents[i] = Scale<R>(size_key(real_part(a.at[i][i]))).exponent / 2;
      PIVOTRY_TINY_UNROLL
      for (int j = 0; j <= i; ++j) {
        a.at[i][j] = Product<V>{a.at[i][j], -exponents[i] - exponents[j]}.value();
      }
    }
  }
  Status status = factor_cholesky(a);
  const bool proved = is_regular_by_comparison<true>(a);
  if (PIVOTRY_TINY_RARELY(status == Status::ok && !proved)) {
    if (!is_regular_by_inverse(lu_of_cholesky(Matrix<V, kN>(a)), true)) status = Status::singular;
  }
  if (PIVOTRY_TINY_RARELY(extreme)) {
    // An entry that overflowed in the scaling is far larger than its diagonal allows.
    if (finite && status == Status::not_finite) status = Status::not_positive_definite;
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) {
      PIVOTRY_TINY_UNROLL
      for (int j = 0; j <= i; ++j) a.at[i][j] = a.at[i][j] * power_of_two<R>(exponents[i]);
    }
  }
  return status;
}

/// B ← L⁻ᴴ·L⁻¹·B. `status` is that of the factorization.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE Status solve_definite(const Matrix<V, kN>& l, Status status,
                                          Matrix<V, kN, kColumns>& b) {
  const bool moderate = has_diagonal_within<kModerate<V> / 2>(l) && has_moderate_columns(b);
  if (PIVOTRY_TINY_RARELY(status == Status::ok && !moderate)) {
    Matrix<V, kN, kColumns> x = b;
    status = substitute_extended(lu_of_cholesky(Matrix<V, kN>(l)), status, x);
    b = x;
    return status;
  }
  return substitute_cholesky(l, status, b);
}

}  // namespace pivotry::tiny::detail
