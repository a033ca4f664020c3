// The determinant by Laplace's expansion, with each minor computed once: N·(2^(N−1) − 1) products,
// and no division.
#pragma once

#include "pivotry/tiny/matrix.hpp"

namespace pivotry::tiny::detail {

// A set of m columns, as bits, names the minor that they form with the first m rows.
template <unsigned kSet>
inline constexpr int kSetSize = static_cast<int>(kSet % 2) + kSetSize<kSet / 2>;
template <>
inline constexpr int kSetSize<0> = 0;

/// Expands the minor of kSet along its last row, if that is kRow.
template <int kRow, unsigned kSet, class V, int kN>
PIVOTRY_TINY_INLINE void expand_minor(const Matrix<V, kN>& a, V* minors) {
  if constexpr (kSetSize<kSet> == kRow + 1) {
    V sum{};
    int terms = 0;
    PIVOTRY_TINY_UNROLL
    for (int j = kN - 1; j >= 0; --j) {
      if ((kSet >> j) % 2 == 0) continue;
      const V factor = a.at[kRow][j];
      const V minor = minors[kSet ^ (1U << j)];
      sum = kRow == 0    ? factor
            : terms == 0 ? factor * minor
                         : minus_product(sum, terms % 2 == 0 ? -factor : factor, minor);
      ++terms;
    }
    minors[kSet] = sum;
  }
}

template <int kRow, class V, int kN, unsigned... kSets>
PIVOTRY_TINY_INLINE void expand_rows(const Matrix<V, kN>& a, V* minors,
                                     std::integer_sequence<unsigned, kSets...> sets) {
  (expand_minor<kRow, kSets>(a, minors), ...);
  if constexpr (kRow + 1 < kN) expand_rows<kRow + 1>(a, minors, sets);
}

template <class V, int kN>
PIVOTRY_TINY_INLINE V expanded_determinant(const Matrix<V, kN>& a) {
  static_assert(kIsSmall<kN>, "an expansion takes the orders 1 to 8");
  constexpr unsigned kSets = 1U << (kIsSmall<kN> ? kN : 0);
  V minors[kSets];
  minors[0] = from_real<V>(1);
  expand_rows<0>(a, minors, std::make_integer_sequence<unsigned, kSets>());
  return minors[kSets - 1];
}

}  // namespace pivotry::tiny::detail
