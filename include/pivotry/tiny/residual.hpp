// The componentwise test of a solution (Oettli and Prager, 1964), and a place for the system that
// it needs.
#pragma once

#include "pivotry/tiny/extended.hpp"
#include "pivotry/tiny/matrix.hpp"

namespace pivotry::tiny::detail {

/// A matrix that is seldom written and seldom read, and so should take no registers. On the device
/// each access is volatile, which puts it on the stack without the object of which it is a part.
template <class V, int kN>
class Stash {
 public:
  Stash() = default;
  // nvcc returns a trivially copyable object through registers, and builds any other in place.
  PIVOTRY_TINY_INLINE Stash(const Stash& other) { put(other.get()); }
  Stash& operator=(const Stash&) = default;

  PIVOTRY_TINY_INLINE void put(const Matrix<V, kN>& a) {
    PIVOTRY_TINY_UNROLL
    for (int e = 0; e < kN * kN; ++e) {
      const V entry = a.at[e / kN][e % kN];
      Part* const parts = parts_[e];
      parts[0] = real_part(entry);
      if constexpr (!kIsReal<V>) parts[1] = entry.im;
    }
  }

  [[nodiscard]] PIVOTRY_TINY_INLINE Matrix<V, kN> get() const {
    Matrix<V, kN> a;
    PIVOTRY_TINY_UNROLL
    for (int e = 0; e < kN * kN; ++e) {
      V& entry = a.at[e / kN][e % kN];
      const Part* const parts = parts_[e];
      entry = from_real<V>(parts[0]);
      if constexpr (!kIsReal<V>) entry.im = parts[1];
    }
    return a;
  }

 private:
#ifdef __CUDA_ARCH__
  using Part = volatile Real<V>;
  Real<V> parts_[kN * kN][kIsReal<V> ? 1 : 2];
#else
  using Part = Real<V>;
  Real<V> parts_[kN * kN][kIsReal<V> ? 1 : 2] = {};
#endif
};

/// Whether |B − A·X| ≤ tolerance·(|A|·|X| + |B|) in every entry. One whose terms overflow or
/// underflow fails.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE bool has_small_residuals(const Matrix<V, kN>& a,
                                             const Matrix<V, kN, kColumns>& b,
                                             const Matrix<V, kN, kColumns>& x, Real<V> tolerance) {
  using R = Real<V>;
  bool small = true;
  PIVOTRY_TINY_ROLLED
  for (int e = 0; e < kN * kColumns; ++e) {
    const int i = e / kColumns;
    const int j = e % kColumns;
    V residual = b.at[i][j];
    R terms = sum_of_parts(residual);
    bool all_zero = is_zero(residual);
    PIVOTRY_TINY_UNROLL
    for (int k = 0; k < kN; ++k) {
      residual = minus_product(residual, a.at[i][k], x.at[k][j]);
      terms += sum_of_parts(a.at[i][k]) * sum_of_parts(x.at[k][j]);
      all_zero &= is_zero(a.at[i][k]) || is_zero(x.at[k][j]);
    }
    small &= all_zero || (is_near_one<Format<R>::kBias - 1>(terms) &&
                          sum_of_parts(residual) <= tolerance * terms);
  }
  return small;
}

}  // namespace pivotry::tiny::detail
