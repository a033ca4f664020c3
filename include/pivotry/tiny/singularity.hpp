// Rounding seldom leaves an exactly zero pivot in a singular matrix. These tests see that what it
// left is noise. They cost O(N²), and given the order of the pivots, are blind to scaling.
#pragma once

#include <cstdint>

#include "pivotry/tiny/elimination.hpp"
#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

/// 8·N·u, for the unit roundoff u.
template <class V, int kN>
PIVOTRY_TINY_INLINE Real<V> noise_level() {
  return kN * power_of_two<Real<V>>(sizeof(Real<V>) == 4 ? -21 : -50);
}

/// |x| to within a factor √2, with no overflow.
template <class V>
PIVOTRY_TINY_INLINE Real<V> rough_size(V x) {
  return from_key<Real<V>>(size_key(x));
}

/// Whether some pivot is no more than the rounding error of the terms that were subtracted to
/// make it. With kCholesky the factors are L alone, and otherwise L and U.
template <bool kCholesky, class V, int kN>
PIVOTRY_TINY_INLINE bool has_noise_pivot(const Matrix<V, kN>& factors) {
  bool found = false;
  PIVOTRY_TINY_UNROLL
  for (int k = 1; k < kN; ++k) {
    Real<V> terms = 0;
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < k; ++i) {
      terms += rough_size(factors.at[k][i]) *
               rough_size(kCholesky ? factors.at[k][i] : factors.at[i][k]);
    }
    const Real<V> diagonal = rough_size(factors.at[k][k]);
    // Across a branch here nvcc would keep more values than 5 × 5 has registers for.
    found |= (kCholesky ? diagonal * diagonal : diagonal) < noise_level<V, kN>() * terms;
  }
  return found;
}

template <class V, int kN>
PIVOTRY_TINY_INLINE Status status_of(const LuFactors<V, kN>& factors) {
  const Status exact = factors.determinant.status();
  const bool noise = has_noise_pivot<false>(factors.lu);
  return exact == Status::ok && noise ? Status::singular : exact;
}

/// The sizes of A's entries to within 4%: the upper halves of their keys, two in a register, since
/// few are free while A is inverted.
template <class V, int kN>
class RoughSizes {
 public:
  PIVOTRY_TINY_INLINE explicit RoughSizes(const Matrix<V, kN>& a) {
    PIVOTRY_TINY_UNROLL
    for (int e = 0; e < kN * kN; ++e) {
      pairs_[e / 2] |= (size_key(a.at[e / kN][e % kN]) & kUpperHalf) >> (e % 2 * 16);
    }
#ifdef __CUDA_ARCH__
    // Otherwise the compiler keeps the entries, and packs them only where they are used.
    PIVOTRY_TINY_UNROLL
    for (std::uint32_t& pair : pairs_) asm volatile("" : "+r"(pair));
#endif
  }

  PIVOTRY_TINY_INLINE Real<V> operator()(int row, int column) const {
    const int e = row * kN + column;
    return from_key<Real<V>>(pairs_[e / 2] << (e % 2 * 16) & kUpperHalf);
  }

 private:
  static constexpr std::uint32_t kUpperHalf = 0xffff0000;

  std::uint32_t pairs_[(kN * kN + 1) / 2] = {};
};

/// Whether rounding errors in A's entries could make it singular. To first order, a relative change
/// of δ in each changes det A by up to δ·Σ|aᵢⱼ|·|xⱼᵢ| of itself, where X = A⁻¹.
template <class V, int kN>
PIVOTRY_TINY_INLINE bool is_noise_inverse(const RoughSizes<V, kN>& a, const Matrix<V, kN>& x) {
  Real<V> sensitivity = 0;
  PIVOTRY_TINY_UNROLL
  for (int e = 0; e < kN * kN; ++e) {
    sensitivity += a(e / kN, e % kN) * rough_size(x.at[e % kN][e / kN]);
  }
  return sensitivity * noise_level<V, kN>() > 1;
}

}  // namespace pivotry::tiny::detail
