// Partial pivoting. Registers cannot be indexed at run time, so there step k compares row k with
// each row below it in turn, and exchanges the two by selection if the lower has the larger
// entry in column k. Every thread of a warp runs the same instructions, whatever its pivots.
#pragma once

#include "pivotry/tiny/matrix.hpp"

namespace pivotry::tiny::detail {

template <class V>
PIVOTRY_TINY_INLINE void exchange_if(bool condition, V& x, V& y) {
  const V kept = x;
  x = condition ? y : kept;
  y = condition ? kept : y;
}

template <class R>
PIVOTRY_TINY_INLINE void exchange_if(bool condition, Complex<R>& x, Complex<R>& y) {
  exchange_if(condition, x.re, y.re);
  exchange_if(condition, x.im, y.im);
}

/// Which of the pairs of rows (k, i), for k < i < N, were exchanged. Their order is that of (k, i).
template <int kN, bool kInRegisters = kIsSmall<kN>>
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

/// The same for a matrix on the stack, where each step makes one exchange.
template <int kN>
class Exchanges<kN, false> {
 public:
  PIVOTRY_TINY_INLINE Exchanges() {
    for (int i = 0; i < kN; ++i) rows_[i] = static_cast<std::uint8_t>(i);
  }

  template <class V>
  PIVOTRY_TINY_INLINE void choose_pivot(Matrix<V, kN>& a, int k, int first) {
    std::uint32_t best = size_key(a.at[k][k]);
    int row = k;
    for (int i = k + 1; i < kN; ++i) {
      const std::uint32_t key = size_key(a.at[i][k]);
      row = key > best ? i : row;
      best = key > best ? key : best;
    }
    if (row == k) return;
    for (int j = first; j < kN; ++j) exchange_if(true, a.at[k][j], a.at[row][j]);
    record(k, row);
  }

  PIVOTRY_TINY_INLINE void record(int k, int i) {
    const std::uint8_t kept = rows_[k];
    rows_[k] = rows_[i];
    rows_[i] = kept;
    odd_ = !odd_;
  }

  [[nodiscard]] PIVOTRY_TINY_INLINE bool odd() const { return odd_; }
  [[nodiscard]] PIVOTRY_TINY_INLINE int original_row(int row) const { return rows_[row]; }

  template <class V, int kColumns>
  PIVOTRY_TINY_INLINE void apply_to_rows(Matrix<V, kN, kColumns>& b) const {
    PIVOTRY_TINY_ROLLED
    for (int j = 0; j < kColumns; ++j) {
      V column[kN];
      for (int i = 0; i < kN; ++i) column[i] = b.at[rows_[i]][j];
      for (int i = 0; i < kN; ++i) b.at[i][j] = column[i];
    }
  }

  template <class V>
  PIVOTRY_TINY_INLINE void apply_to_columns(Matrix<V, kN>& x) const {
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < kN; ++i) {
      V row[kN];
      for (int j = 0; j < kN; ++j) row[j] = x.at[i][j];
      for (int j = 0; j < kN; ++j) x.at[i][rows_[j]] = row[j];
    }
  }

 private:
  std::uint8_t rows_[kN];  ///< Of A, for each row of P·A.
  bool odd_ = false;
};

}  // namespace pivotry::tiny::detail
