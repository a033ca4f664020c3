// Partial pivoting in registers. Registers cannot be indexed at run time, so step k compares row k
// with each row below it in turn, and exchanges the two by selection if the lower has the larger
// entry in column k. Every thread of a warp runs the same instructions, whatever its pivots.
#pragma once

#include <cstdint>

#include "pivotry/tiny/matrix.hpp"

namespace pivotry::tiny::detail {

template <class V>
PIVOTRY_TINY_INLINE void exchange_if(bool condition, V& x, V& y) {
  if constexpr (std::is_arithmetic_v<V>) {
    const V kept = x;
    x = condition ? y : kept;
    y = condition ? kept : y;
  } else {
    exchange_if(condition, x.re, y.re);
    exchange_if(condition, x.im, y.im);
  }
}

/// Which of the pairs of rows (k, i), for k < i < N, were exchanged. Their order is that of (k, i).
template <int kN>
class Exchanges {
 public:
  /// Brings the largest entry of column k, from row k down, to row k. Columns before `first` stay.
  template <class V>
  PIVOTRY_TINY_INLINE void choose_pivot(Matrix<V, kN>& a, int k, int first) {
    std::uint32_t best = size_key(a.at[k][k]);
    PIVOTRY_TINY_UNROLL
    for (int i = k + 1; i < kN; ++i) {
      const std::uint32_t before = best;
      best = larger_key(best, a.at[i][k]);
      const bool exchange = best != before;
      PIVOTRY_TINY_UNROLL
      for (int j = first; j < kN; ++j) exchange_if(exchange, a.at[k][j], a.at[i][j]);
      bits_ |= exchange ? bit(k, i) : 0;
      odd_ = odd_ != exchange;
    }
  }

  /// Notes that step k, by a choice of its own, exchanged row k with the lower row i and no other.
  PIVOTRY_TINY_INLINE void record(int k, int i) {
    bits_ |= bit(k, i);
    odd_ = !odd_;
  }

  /// Whether the permutation P has the determinant −1.
  [[nodiscard]] PIVOTRY_TINY_INLINE bool odd() const { return odd_; }

  /// The row of A that P brings to `row`.
  [[nodiscard]] PIVOTRY_TINY_INLINE int original_row(int row) const {
    for (int k = kN - 1; k >= 0; --k) {
      for (int i = kN - 1; i > k; --i) {
        if (made(k, i) && (row == k || row == i)) row = k + i - row;
      }
    }
    return row;
  }

  /// B ← P·B.
  template <class V, int kColumns>
  PIVOTRY_TINY_INLINE void apply_to_rows(Matrix<V, kN, kColumns>& b) const {
    PIVOTRY_TINY_UNROLL
    for (int k = 0; k < kN; ++k) {
      PIVOTRY_TINY_UNROLL
      for (int i = k + 1; i < kN; ++i) {
        PIVOTRY_TINY_UNROLL
        for (int j = 0; j < kColumns; ++j) exchange_if(made(k, i), b.at[k][j], b.at[i][j]);
      }
    }
  }

  /// X ← X·P.
  template <class V>
  PIVOTRY_TINY_INLINE void apply_to_columns(Matrix<V, kN>& x) const {
    PIVOTRY_TINY_UNROLL
    for (int k = kN - 1; k >= 0; --k) {
      PIVOTRY_TINY_UNROLL
      for (int j = kN - 1; j > k; --j) {
        PIVOTRY_TINY_UNROLL
        for (int i = 0; i < kN; ++i) exchange_if(made(k, j), x.at[i][k], x.at[i][j]);
      }
    }
  }

 private:
  static_assert(kN * (kN - 1) / 2 <= 32);

  PIVOTRY_TINY_INLINE static std::uint32_t bit(int k, int i) {
    return std::uint32_t{1} << (i * (i - 1) / 2 + k);
  }
  [[nodiscard]] PIVOTRY_TINY_INLINE bool made(int k, int i) const {
    return (bits_ & bit(k, i)) != 0;
  }

  std::uint32_t bits_ = 0;
  bool odd_ = false;
};

}  // namespace pivotry::tiny::detail
