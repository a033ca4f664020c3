// Measures of one matrix and its answer that no choice of units changes.
#pragma once

#include "batched/task.hpp"
#include "core/criteria.hpp"

#ifdef __CUDA_ARCH__
#define PIVOTRY_ROLLED _Pragma("unroll 1")
#else
#define PIVOTRY_ROLLED
#endif

namespace pivotry::batched {

/// The backward error of row i of a·x = b, for column j of x. The rest is as for core::row_error.
template <class T>
PIVOTRY_HOST_DEVICE core::Real<T> row_error(int n, Item<T> a, int i, Item<T> x, int j, T b,
                                            int lift, auto doubts_faint) {
  T residual = core::negate(b);
  core::Real<T> size = core::magnitude(b);
  PIVOTRY_ROLLED
  for (int k = 0; k < n; ++k) {
    residual = core::multiply_add(a(i, k), x(k, j), residual);
    size += core::magnitude(a(i, k)) * core::magnitude(x(k, j));
  }
  return core::row_error(core::magnitude(residual), size, lift, doubts_faint);
}

/// Whether each entry of first·second − I is only the rounding error of its own terms, which makes
/// an inverse as good in the caller's units as in these. A determinant needs only the diagonal.
template <class T, class Team>
PIVOTRY_HOST_DEVICE bool holds_entrywise(const Team& team, int n, Item<T> first, Item<T> second,
                                         bool only_diagonal, bool extreme) {
  const auto limit = static_cast<core::Real<T>>(30 * n * core::kUnitRoundoff<T>);
  const auto is_extreme = [extreme] { return extreme; };
  const auto count_failures = [&](int j) {
    unsigned failures = 0;
    PIVOTRY_ROLLED
    for (int i = only_diagonal ? j : 0; i < (only_diagonal ? j + 1 : n); ++i) {
      if (!(row_error(n, first, i, second, j, T(i == j ? 1 : 0), 0, is_extreme) <= limit))
        ++failures;
    }
    return failures;
  };
  return team.largest(n, count_failures) == 0;
}

/// Σ|aᵢⱼ|·|xⱼᵢ| for X = A⁻¹, which is the condition number of the determinant. No scaling takes
/// that of the matrix far below it.
template <class T>
PIVOTRY_HOST_DEVICE core::Real<T> sensitivity(int n, Item<T> a, Item<T> x) {
  core::Real<T> sum = 0;
  PIVOTRY_ROLLED
  for (int i = 0; i < n; ++i) {
    PIVOTRY_ROLLED
    for (int j = 0; j < n; ++j) sum += core::magnitude(a(i, j)) * core::magnitude(x(j, i));
  }
  return sum;
}

}  // namespace pivotry::batched
