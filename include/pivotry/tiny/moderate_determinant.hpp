// The determinant in double with no scaling, for a matrix whose columns are of moderate size: by
// partial pivoting, by threshold pivoting, or by an expansion that is checked afterwards.
#pragma once

#include "pivotry/tiny/exchanges.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"
#include "pivotry/tiny/well_scaled.hpp"

namespace pivotry::tiny::detail {

/// With each column's largest entry within a factor 2^kPlainReach of 1, a product of N pivots in
/// double is in range even if each has lost all its digits to cancellation. Float has no such room.
template <int kN>
inline constexpr int kPlainReach = Format<double>::kBias / kN - 64;

/// The binades by which the pivots of a complex matrix may fall short of their columns' largest
/// entries, all steps together. Of warps of random 5 × 5 matrices, 94% exceed 4, 28% 6 and 3% 8.
inline constexpr int kPivotShortfall = 6;

/// The binades that cancellation may cost a complex expansion.
inline constexpr int kExpansionLoss = 8;

/// At order 4 an expansion takes about as long as threshold pivoting, and is wasted if it fails.
inline constexpr int kLargestExpandedOrder = 3;

/// Whether the largest entry M is moderate and |det| ≥ 2^−kLoss·M^N. An expansion errs by a few u
/// times its N! terms, none much above M^N, so its relative error is then a multiple of 2^kLoss·u.
template <int kLoss, class V, int kN>
PIVOTRY_TINY_INLINE bool is_accurate_expansion(const Matrix<V, kN>& a, V determinant) {
  constexpr std::uint32_t kOffset =
      std::uint32_t{(kN - 1) * Format<double>::kBias + kLoss} * kBinade<V>;
  const int largest = largest_size(a);
  const std::uint32_t least = kN * static_cast<std::uint32_t>(largest) - kOffset;
  const bool large = static_cast<std::uint32_t>(log_size(determinant)) >= least;
  return is_within<kPlainReach<kN>, V>(largest) & large;
}

/// Brings the largest entry of column k, from row k down, to row k. Each exchange flips `odd`.
template <class V, int kN>
PIVOTRY_TINY_INLINE void raise_largest(Matrix<V, kN>& a, int k, bool& odd) {
  int best = log_size(a.at[k][k]);
  PIVOTRY_TINY_UNROLL
  for (int i = k + 1; i < kN; ++i) {
    const int size = log_size(a.at[i][k]);
    const bool exchange = size > best;
    best = exchange ? size : best;
    odd = odd != exchange;
    PIVOTRY_TINY_UNROLL
    for (int j = k; j < kN; ++j) exchange_if(exchange, a.at[k][j], a.at[i][j]);
  }
}

/// The same for finite entries, by quarter turns (x, y) ← (y, −x), which keep the determinant's
/// sign. They are exact. Selections would cost less, but in a branch they make ptxas copy the
/// matrix on the path that skips it.
template <class V, int kN>
PIVOTRY_TINY_INLINE void rotate_largest_up(Matrix<V, kN>& a, int k) {
  PIVOTRY_TINY_UNROLL
  for (int i = k + 1; i < kN; ++i) {
    const double sine = log_size(a.at[i][k]) > log_size(a.at[k][k]) ? 1 : 0;
    const double cosine = 1 - sine;
    PIVOTRY_TINY_UNROLL
    for (int j = k; j < kN; ++j) {
      const V upper = a.at[k][j];
      a.at[k][j] = upper * cosine + a.at[i][j] * sine;
      a.at[i][j] = a.at[i][j] * cosine + upper * -sine;
    }
  }
}

/// Partial pivoting, with no branch, if kShortfall is 0. Otherwise threshold pivoting, in which the
/// steps share one threshold: step k keeps a diagonal pivot that is mₖ times smaller than its
/// column's largest entry while ∏mₖ ≤ 2^kShortfall. The entries grow by at most ∏(1 + √2·mₖ), which
/// is within that factor of partial pivoting's bound. A threshold for each step would compound.
template <int kShortfall = 0, class V, int kN>
PIVOTRY_TINY_INLINE V moderate_determinant(Matrix<V, kN> a) {
  static_assert(kN >= 3 && sizeof(Real<V>) == 8);
  // NOLINTBEGIN(misc-const-correctness): each kind of pivoting changes one of these.
  bool odd = false;
  [[maybe_unused]] int allowance = kShortfall * kBinade<V>;
  // NOLINTEND(misc-const-correctness)
  V product{};
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < kN - 2; ++k) {
    if constexpr (kShortfall == 0) {
      raise_largest(a, k, odd);
    } else {
      SizeRange column;
      PIVOTRY_TINY_UNROLL
      for (int i = k; i < kN; ++i) column.include(log_size(a.at[i][k]));
      allowance -= column.greatest - log_size(a.at[k][k]);
      if (PIVOTRY_TINY_RARELY(allowance < 0)) {
        rotate_largest_up(a, k);
        allowance = 0;
      }
    }

    const V pivot = a.at[k][k];
    const V inverse = reciprocal(pivot, divisor<true>(pivot));
    product = k == 0 ? pivot : product * pivot;
    PIVOTRY_TINY_UNROLL
    for (int i = k + 1; i < kN; ++i) {
      const V multiplier = a.at[i][k] * inverse;
      PIVOTRY_TINY_UNROLL
      for (int j = k + 1; j < kN; ++j)
        a.at[i][j] = minus_product(a.at[i][j], multiplier, a.at[k][j]);
    }
  }
  // The last block's ad − bc is as stable as a pivoted step.
  constexpr int kK = kN - 2;
  const V last =
      minus_product(a.at[kK][kK] * a.at[kK + 1][kK + 1], a.at[kK + 1][kK], a.at[kK][kK + 1]);
  return negate_if(odd, product * last);
}

}  // namespace pivotry::tiny::detail
