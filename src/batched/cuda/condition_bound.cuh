// Passes a determinant in O(n²) from the LU factors of the equilibrated Â, if an upper bound on its
// condition number is low enough. The rest need batched/verify.hpp, which takes the inverse.
//
// The bound is that of the factors' comparison matrices: Higham, "Accuracy and Stability of
// Numerical Algorithms", 2002.
#pragma once

#include "batched/determinant.hpp"
#include "core/scalar.hpp"
#include "pivotry/tiny/elimination.hpp"

namespace pivotry::batched::gpu {

template <class T, int N>
class ConditionBound {
  using R = core::Real<T>;
  using Factors = arithmetic::LuFactors<arithmetic::Number<T>, N>;
  using Column = arithmetic::Matrix<T, N, 1>;

 public:
  /// Keeps Â·v, so that the factors can take Â's registers.
  __device__ __forceinline__ explicit ConditionBound(const arithmetic::Matrix<T, N>& equilibrated) {
#pragma unroll
    for (int i = 0; i < N; ++i) product_.at[i][0] = row_times_probe(equilibrated, i, 0);
  }

  /// Whether the factors multiply back to Â, and its condition number is too low for other units to
  /// gain much. A NaN fails both tests.
  [[nodiscard]] __device__ __forceinline__ bool passes(const Factors& factors) const {
    const auto lu = arithmetic::same_bits<arithmetic::Matrix<T, N>>(factors.lu);
    auto expected =
        arithmetic::same_bits<arithmetic::Matrix<arithmetic::Number<T>, N, 1>>(product_);
    factors.exchanges.apply_to_rows(expected);
    const R error = residual(lu, arithmetic::same_bits<Column>(expected));
    return error <= kRounding * kNorm && kNorm * inverse_norm_bound(lu) <= R{0x1p23};
  }

 private:
  static constexpr R kRounding = 30 * N * core::kUnitRoundoff<T>;
  /// Each part of each entry of Â is below 2, so this bounds its norms.
  static constexpr R kNorm = N * (core::kIsComplex<T> ? 3 : 2);

  // Row i of m, from column `first` on, times v. No two entries of v are alike.
  __device__ __forceinline__ static T row_times_probe(const arithmetic::Matrix<T, N>& m, int i,
                                                      int first) {
    T sum = 0;
#pragma unroll
    for (int j = first; j < N; ++j) {
      const R v = 1 - R{0.0625} * j;
      if constexpr (core::kIsComplex<T>) {
        sum = T(sum.real() + m.at[i][j].real() * v, sum.imag() + m.at[i][j].imag() * v);
      } else {
        sum += m.at[i][j] * v;
      }
    }
    return sum;
  }

  // ‖L·(U·v) − P·Â·v‖₁.
  __device__ __forceinline__ static R residual(const arithmetic::Matrix<T, N>& lu,
                                               const Column& expected) {
    T halfway[N];
    R sum = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      halfway[i] = row_times_probe(lu, i, i);
      T entry = core::add(halfway[i], core::negate(expected.at[i][0]));
#pragma unroll
      for (int k = 0; k < i; ++k) entry = core::multiply_add(lu.at[i][k], halfway[k], entry);
      sum += core::magnitude(entry);
    }
    return sum;
  }

  // ‖U⁻¹·L⁻¹‖₁ or more: substitution on a vector of ones, in sizes, so that nothing cancels.
  __device__ __forceinline__ static R inverse_norm_bound(const arithmetic::Matrix<T, N>& lu) {
    R x[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      x[i] = 1;
#pragma unroll
      for (int k = 0; k < i; ++k) x[i] += core::magnitude(lu.at[i][k]) * x[k];
    }
    R sum = 0;
#pragma unroll
    for (int i = N - 1; i >= 0; --i) {
#pragma unroll
      for (int k = i + 1; k < N; ++k) x[i] += core::magnitude(lu.at[i][k]) * x[k];
      // Single precision is enough, and 1.5 covers its error and magnitude / modulus ≤ √2.
      x[i] *= __fdividef(1.5F, static_cast<float>(core::magnitude(lu.at[i][i])));
      sum += x[i];
    }
    return sum;
  }

  Column product_;
};

}  // namespace pivotry::batched::gpu
