// Each routine's choice between plain elimination in registers and the rare path in extended range.
#pragma once

#include "pivotry/tiny/cholesky.hpp"
#include "pivotry/tiny/determinant.hpp"
#include "pivotry/tiny/elimination.hpp"
#include "pivotry/tiny/expansion.hpp"
#include "pivotry/tiny/extended_elimination.hpp"
#include "pivotry/tiny/moderate_determinant.hpp"
#include "pivotry/tiny/residual.hpp"
#include "pivotry/tiny/singularity.hpp"
#include "pivotry/tiny/well_scaled.hpp"

namespace pivotry::tiny::detail {

template <class V, int kN>
PIVOTRY_TINY_INLINE ExtendedLu<V, kN> matched_factors(const Matrix<V, kN>& a) {
  ExtendedLu<V, kN> lu{{a, {}, {}}};
  factor_by_matching(lu);
  return lu;
}

/// The default determinant in double complex, where on a GPU the selections that exchange rows
/// would take nearly as long as the arithmetic.
template <int kShortfall = kPivotShortfall, int kLoss = kExpansionLoss,
          int kLargestExpanded = kLargestExpandedOrder, int kN>
PIVOTRY_TINY_INLINE Complex<double> complex_determinant(const Matrix<Complex<double>, kN>& a) {
  constexpr bool kExpanded = kN <= kLargestExpanded;
  if constexpr (kExpanded) {
    const Complex<double> expanded = expanded_determinant(a);
    if (!PIVOTRY_TINY_RARELY(!is_accurate_expansion<kLoss>(a, expanded))) return expanded;
  }
  if (kExpanded || PIVOTRY_TINY_RARELY(!has_large_diagonal<kPlainReach<kN>>(a))) {
    if (PIVOTRY_TINY_RARELY((scaling_margin<false, kPlainReach<kN>>(a) == kNoMargin)))
      return matched_factors(a).plain.determinant.value();
  }
  return moderate_determinant<(kExpanded ? 0 : kShortfall)>(a);
}

/// kLogarithmic is as for eliminated_determinant(), whose ad − bc suits any matrix of order 2.
template <bool kPivoting, bool kLogarithmic, class V, int kN, IfSmall<kN> = 0>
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
  constexpr bool kComplex = kPlain && !kIsReal<V>;
  if constexpr (kTested && !kComplex) {
    const int margin = scaling_margin<false, (kPlain ? kPlainReach<kN> : kModerate<V>)>(a);
    if (PIVOTRY_TINY_RARELY(margin == kNoMargin))
      return finish(matched_factors(a).plain.determinant);
  }
  if constexpr (kComplex) {
    return complex_determinant(a);
  } else if constexpr (kPlain) {
    return moderate_determinant(a);
  } else {
    return finish(eliminated_determinant<kPivoting, kLogarithmic>(a));
  }
}

/// Without pivoting, the caller answers for the scales.
template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_INLINE int solving_margin(const Matrix<V, kN>& a) {
  return kPivoting ? scaling_margin<true, kModerate<V>>(a) : kAnyMargin;
}

template <class V, int kN>
PIVOTRY_TINY_INLINE bool needs_matching(const Matrix<V, kN>& a) {
  return solving_margin<true>(a) == kNoMargin;
}

/// What an Lu holds, beside A.
template <class V, int kN>
struct Factorization {
  [[nodiscard]] PIVOTRY_TINY_INLINE bool is_extended() const { return margin == kNoMargin; }

  ExtendedLu<V, kN> lu;
  Status status;
  int margin;
};

/// Puts A in `given` if a solution may need it.
template <bool kPivoting, class V, int kN>
PIVOTRY_TINY_INLINE Factorization<V, kN> factorization_of(const Matrix<V, kN>& a,
                                                          Stash<V, kN>& given) {
  const int margin = solving_margin<kPivoting>(a);
  if (PIVOTRY_TINY_RARELY(margin != kAnyMargin)) given.put(a);
  if (PIVOTRY_TINY_RARELY(margin == kNoMargin)) {
    const ExtendedLu<V, kN> lu = matched_factors(a);
    const Status status = status_by_inverse(lu, false);
    return {lu, status, margin};
  }
  const LuFactors<V, kN> factors = factor_lu<kPivoting>(a);
  Status status = factors.determinant.status();
  if (PIVOTRY_TINY_RARELY(!is_settled(factors))) {
    status = status_by_inverse(ExtendedLu<V, kN>{factors}, true);
  }
  return {{factors}, status, margin};
}

/// Keeps X, which solves the regular system A·X = B, if its residuals are small, and otherwise
/// solves again by matching and refinement. With no margin X is not from partial pivoting, so its
/// residual must also make up for that method's bound in norm.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_OUTLINE Status confirm(const Matrix<V, kN>& a, const Matrix<V, kN, kColumns>& b,
                                    Matrix<V, kN, kColumns>& x, int margin) {
  const int roundoffs = margin == kNoMargin ? 2 * kN : 1 << kSlack<V>;
  if (has_small_residuals(a, b, x, static_cast<Real<V>>(roundoffs) * kRoundoff<V>))
    return Status::ok;
  ExtendedLu<V, kN> lu{};  // Filled in place, which takes fewer registers and less stack.
  PIVOTRY_TINY_ROLLED
  for (int e = 0; e < kN * kN; ++e) lu.plain.lu.at[e / kN][e % kN] = a.at[e / kN][e % kN];
  factor_by_matching(lu);
  x = b;
  return substitute_extended(lu, lu.plain.determinant.status(), x, &a);
}

/// Whether the margin leaves the solution X in doubt.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE bool is_in_doubt(const Matrix<V, kN, kColumns>& x, Status status, int margin) {
  return PIVOTRY_TINY_RARELY(margin != kAnyMargin) && status == Status::ok &&
         !has_columns_within(margin, x);
}

/// B ← A⁻¹·B.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE Status solve_by_factors(const Factorization<V, kN>& factors,
                                            const Stash<V, kN>& given, Matrix<V, kN, kColumns>& b) {
  Matrix<V, kN, kColumns> sides;
  if (PIVOTRY_TINY_RARELY(factors.margin != kAnyMargin)) sides = b;
  Status status = factors.status;
  if (PIVOTRY_TINY_RARELY(factors.is_extended() || !has_moderate_columns(b))) {
    Matrix<V, kN, kColumns> x = b;
    status = substitute_extended(ExtendedLu<V, kN>(factors.lu), status, x);
    b = x;
  } else {
    status = substitute(factors.lu.plain, status, b);
  }
  if (PIVOTRY_TINY_RARELY(is_in_doubt(b, status, factors.margin))) {
    Matrix<V, kN, kColumns> x = b;
    status = confirm(given.get(), sides, x, factors.margin);
    b = x;
  }
  return status;
}

/// B ← A⁻¹·B. Here and in invert_in_place(), a rare path does all that is left of the elimination,
/// so no matrix in registers has to outlive its calls.
template <bool kPivoting, class V, int kN, int kColumns, IfSmall<kN> = 0>
PIVOTRY_TINY_INLINE Status solve_system(const Matrix<V, kN>& a, Matrix<V, kN, kColumns>& b) {
  const bool moderate = has_moderate_columns(b);
  const int margin = solving_margin<kPivoting>(a);
  Matrix<V, kN> given;
  Matrix<V, kN, kColumns> sides;
  if (PIVOTRY_TINY_RARELY(margin != kAnyMargin)) {
    given = a;
    sides = b;
  }
  if (PIVOTRY_TINY_RARELY(margin == kNoMargin)) {
    const ExtendedLu<V, kN> lu = matched_factors(a);
    const Status status = substitute_extended(lu, status_by_inverse(lu, false), sides, &given);
    b = sides;
    return status;
  }
  const LuFactors<V, kN> factors = factor_lu<kPivoting>(a);
  Status status = factors.determinant.status();
  if (PIVOTRY_TINY_RARELY(!is_settled(factors) || !moderate)) {
    Matrix<V, kN, kColumns> x = b;
    const ExtendedLu<V, kN> lu{factors};
    status = substitute_extended(lu, status_by_inverse(lu, true), x);
    b = x;
  } else {
    status = substitute(factors, status, b);
  }
  if (PIVOTRY_TINY_RARELY(is_in_doubt(b, status, margin))) {
    Matrix<V, kN, kColumns> x = b;
    status = confirm(given, sides, x, margin);
    b = x;
  }
  return status;
}

/// A ← A⁻¹.
template <class V, int kN, IfSmall<kN> = 0>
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

/// A rare path's argument: a copy of a matrix in registers, or else the matrix itself.
template <class V, int kN>
using OnStack = std::conditional_t<kIsSmall<kN>, Matrix<V, kN>, const Matrix<V, kN>&>;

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
    PIVOTRY_TINY_UNROLL_SMALL(kN)
    for (int i = 0; i < kN; ++i) {
      exponents[i] = Scale<R>(size_key(real_part(a.at[i][i]))).exponent / 2;
      PIVOTRY_TINY_UNROLL
      for (int j = 0; j <= i; ++j) {
        a.at[i][j] = Product<V>{a.at[i][j], -exponents[i] - exponents[j]}.value();
      }
    }
  }
  Status status = factor_cholesky(a);
  const bool proved = is_plainly_regular<true>(a);
  if (PIVOTRY_TINY_RARELY(status == Status::ok && !proved)) {
    if (!is_regular_by_inverse(lu_of_cholesky(OnStack<V, kN>(a)), true)) status = Status::singular;
  }
  if (PIVOTRY_TINY_RARELY(extreme)) {
    // An entry that overflowed in the scaling is far larger than its diagonal allows.
    if (finite && status == Status::not_finite) status = Status::not_positive_definite;
    PIVOTRY_TINY_UNROLL_SMALL(kN)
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
    status = substitute_extended(lu_of_cholesky(OnStack<V, kN>(l)), status, x);
    b = x;
    return status;
  }
  return substitute_cholesky(l, status, b);
}

}  // namespace pivotry::tiny::detail
