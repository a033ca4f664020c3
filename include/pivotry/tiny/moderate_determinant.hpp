// The determinant by partial pivoting with no branch and no scaling, for a matrix whose columns are
// known to be of moderate size.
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

template <class V, int kN>
PIVOTRY_TINY_INLINE V moderate_determinant(Matrix<V, kN> a) {
  static_assert(kN >= 3 && sizeof(Real<V>) == 8);
  bool odd = false;
  V product{};
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < kN - 2; ++k) {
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
