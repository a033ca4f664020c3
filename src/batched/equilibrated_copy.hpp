// A checked call eliminates an equilibrated copy of each matrix. equilibrate.hpp makes the copy,
// and verify.hpp checks its answer. Neither shares any code with the elimination.
#pragma once

#include <cstdlib>
#include <cstring>

#include "batched/task.hpp"
#include "core/criteria.hpp"

namespace pivotry::batched {

/// x · 2^exponent, with one test of the exponent for both parts. The rare case is a short loop, so
/// that a kernel can afford a copy for each entry. It takes the odd factor first, and so rounds
/// once.
template <class T>
PIVOTRY_HOST_DEVICE T shifted(T x, int exponent) {
  using R = core::Real<T>;
  using Format = core::FloatFormat<R>;
  constexpr int kStep = Format::kBias - 1;
  const auto times = [&x](int part) {
    const auto bits = static_cast<typename Format::Bits>(part + Format::kBias)
                      << Format::kFractionBits;
    R power = 0;
    std::memcpy(&power, &bits, sizeof power);
    if constexpr (core::kIsComplex<T>) {
      x = T(x.real() * power, x.imag() * power);
    } else {
      x *= power;
    }
  };
  if (exponent >= -kStep && exponent <= kStep) {
    times(exponent);
    return x;
  }
  times(exponent % kStep);
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int steps = std::abs(exponent / kStep); steps > 0; --steps) {
    times(exponent > 0 ? kStep : -kStep);
  }
  return x;
}

template <class Exponent>
PIVOTRY_HOST_DEVICE int largest_exponent(auto count, Exponent exponent) {
  int largest = core::kZeroExponent;
  for (int i = 0; i < count; ++i) {
    const int other = exponent(i);
    largest = other > largest ? other : largest;
  }
  return largest;
}

/// What brings a line's largest exponent to 0. A line that is zero or not finite is left alone.
PIVOTRY_HOST_DEVICE inline int balance(int largest) {
  return largest > core::kZeroExponent / 2 && largest < core::kNotFiniteExponent / 2 ? -largest : 0;
}

/// The equilibrated copy of a task: Â = R·A·C and B̂ = R·B·S, for diagonal R, C and S of powers of
/// two. Then det A = det Â / (det R · det C), A⁻¹ = C·Â⁻¹·R and X = C·X̂·S⁻¹. Â has the layout of
/// the task's A, and Â⁻¹ that of its X.
template <class T>
struct EquilibratedCopy {
  Stack<T> a;
  Stack<T> inverse;
  Stack<T> sides;          ///< B̂, which X̂ replaces.
  Stack<int> scales;       ///< A row for each matrix: the exponents of R, then of C.
  Stack<int> side_scales;  ///< Those of S.
  int* determinant_exponents;
  Status* inverse_status;
};

/// Where a matrix and its copy are, which on the GPU may be in shared memory or in registers.
/// `scaled` may be `a`, and `x` may be `inverse`.
template <class T>
struct Places {
  Item<const T> a;
  Item<T> x;
  Item<T> scaled;
  Item<T> inverse;
  Item<T> sides;
  int* row_scales;
  int* column_scales;
  int* side_scales;
  int* determinant_exponent;
  const Status* inverse_status;

  /// An entry of B̂, while `x` still holds B.
  [[nodiscard]] PIVOTRY_HOST_DEVICE T scaled_side(int i, int j) const {
    return shifted(x(i, j), row_scales[i] + side_scales[j]);
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE core::Units units(auto order) const {
    return {core::Span::of(row_scales, order), core::Span::of(column_scales, order)};
  }
};

template <class T>
PIVOTRY_HOST_DEVICE Places<T> places_of(const Task<T>& task,
                                        const EquilibratedCopy<T>& equilibrated, Index item) {
  return {.a = task.a[item],
          .x = task.x[item],
          .scaled = equilibrated.a[item],
          .inverse = equilibrated.inverse[item],
          .sides = equilibrated.sides[item],
          .row_scales = equilibrated.scales[item].data,
          .column_scales = equilibrated.scales[item].data + task.order(),
          .side_scales = equilibrated.side_scales[item].data,
          .determinant_exponent = equilibrated.determinant_exponents + item,
          .inverse_status = equilibrated.inverse_status + item};
}

}  // namespace pivotry::batched
