// The determinant of a matrix that is too large for one thread's registers. Left-looking
// elimination reads each column once, already in the order of the pivots, and keeps only L.
#pragma once

#include "batched/determinant.hpp"
#include "pivotry/tiny/exchanges.hpp"

namespace pivotry::batched::gpu {

/// entry(i, j) reads A, at a row that is known only at run time.
template <class V, int N, class Entry>
__device__ __forceinline__ arithmetic::Product<V> determinant_by_columns(Entry entry) {
  V lower[N][N];  // Column j of it is also where column j of A is eliminated.
  int rows[N];
#pragma unroll
  for (int i = 0; i < N; ++i) rows[i] = i;
  bool odd = false;
  arithmetic::Product<V> product{arithmetic::from_real<V>(1), 0};

#pragma unroll
  for (int j = 0; j < N; ++j) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      V sum = entry(rows[i], j);
#pragma unroll
      for (int k = 0; k < min(i, j); ++k) {
        sum = arithmetic::minus_product(sum, lower[i][k], lower[k][j]);
      }
      lower[i][j] = sum;
    }
#pragma unroll
    for (int i = j + 1; i < N; ++i) {
      const bool larger = arithmetic::size_key(lower[i][j]) > arithmetic::size_key(lower[j][j]);
#pragma unroll
      for (int k = 0; k <= j; ++k) arithmetic::exchange_if(larger, lower[j][k], lower[i][k]);
      arithmetic::exchange_if(larger, rows[j], rows[i]);
      odd = odd != larger;
    }
    const arithmetic::Pivot<V> pivot(lower[j][j]);
    product = product.times(arithmetic::as_product(pivot)).normalized();
#pragma unroll
    for (int i = j + 1; i < N; ++i) lower[i][j] = pivot.divide(lower[i][j]);
  }
  return {arithmetic::negate_if(odd, product.mantissa), product.exponent};
}

}  // namespace pivotry::batched::gpu
