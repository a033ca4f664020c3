// Two inverses of an equilibrated matrix in registers, beside pivotry/tiny's, which is for the
// left.
#pragma once

#include "batched/determinant.hpp"
#include "pivotry/tiny/elimination.hpp"

namespace pivotry::batched::gpu {

/// Solves L·U·Y = I a column at a time, which keeps A·X − I small, and sets X = Y·P.
template <class V, int N>
__device__ __forceinline__ Status invert_by_columns(const arithmetic::LuFactors<V, N>& factors,
                                                    arithmetic::Matrix<V, N>& inverse) {
  const auto& lu = factors.lu.at;
  auto& y = inverse.at;
#pragma unroll
  for (int i = 0; i < N; ++i) {
#pragma unroll
    for (int j = 0; j < N; ++j) {
      y[i][j] = j < i ? -lu[i][j] : arithmetic::from_real<V>(i == j ? 1 : 0);
#pragma unroll
      for (int k = j + 1; k < i; ++k)
        y[i][j] = arithmetic::minus_product(y[i][j], lu[i][k], y[k][j]);
    }
  }
#pragma unroll
  for (int i = N - 1; i >= 0; --i) {
    const V reciprocal = arithmetic::Pivot<V>(lu[i][i]).divide(arithmetic::from_real<V>(1));
#pragma unroll
    for (int j = 0; j < N; ++j) {
#pragma unroll
      for (int k = N - 1; k > i; --k)
        y[i][j] = arithmetic::minus_product(y[i][j], lu[i][k], y[k][j]);
      y[i][j] = y[i][j] * reciprocal;
    }
  }
  factors.exchanges.apply_to_columns(inverse);
  return arithmetic::seal(inverse, factors.determinant.status());
}

/// Each entry has only the determinant's relative error, which suits both sides and any units.
template <class V>
__device__ __forceinline__ Status invert_by_adjugate(const arithmetic::Matrix<V, 2>& a,
                                                     const arithmetic::LuFactors<V, 2>& factors,
                                                     arithmetic::Matrix<V, 2>& inverse) {
  const arithmetic::Pivot<V> determinant(factors.determinant.value());
  inverse = {{{determinant.divide(a.at[1][1]), determinant.divide(-a.at[0][1])},
              {determinant.divide(-a.at[1][0]), determinant.divide(a.at[0][0])}}};
  return arithmetic::seal(inverse, factors.determinant.status());
}

}  // namespace pivotry::batched::gpu
