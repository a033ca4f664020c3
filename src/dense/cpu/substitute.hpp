// Substitution by blocks, where the vector kernels beat the BLAS's own.
#pragma once

#include <algorithm>
#include <limits>

#include "core/blas.hpp"
#include "core/parallel.hpp"
#include "dense/cpu/kernels.hpp"
#include "dense/scaled.hpp"

namespace pivotry::dense::cpu {

/// B ← L⁻¹·B by halves, so that most of its work is products.
template <class T>
void solve_unit_lower(const Kernels<T>& kernels, Block<const T> l, Block<T> b) {
  constexpr Index kMostRows = 32;
  const Range columns{0, b.columns};
  if (b.rows <= kMostRows) {
    core::for_each_part(b.columns, 128, b.rows * b.columns,
                        [&](Range some) { kernels.solve_unit_lower(l, b({0, b.rows}, some)); });
    return;
  }
  const Range top{0, core::round_up(b.rows / 2, kMostRows)};
  const Range bottom{top.last, b.rows};
  solve_unit_lower(kernels, l(top, top), b(top, columns));
  core::blas::multiply_add<T>(-1, l(bottom, top), b(top, columns), b(bottom, columns));
  solve_unit_lower(kernels, l(bottom, bottom), b(bottom, columns));
}

/// x ← operation(triangle of A)⁻¹ · x, a band of stored rows at a time.
template <class T>
class VectorSubstitution {
 public:
  VectorSubstitution(const Kernels<T>& kernels, Block<const T> a, T* x)
      : kernels_(kernels), a_(a), x_(x) {}

  void run(core::Triangle triangle, core::Operation operation) const {
    const bool is_plain = operation == core::Operation::none;
    if (triangle == core::Triangle::upper) {
      is_plain ? sweep<true, false>() : sweep<true, true>();
    } else {
      is_plain ? sweep<false, false>() : sweep<false, true>();
    }
  }

 private:
  static constexpr Index kBand = 8;

  template <bool kUpper, bool kTransposed>
  void sweep() const {
    constexpr bool kForward = kUpper == kTransposed;
    const Index n = a_.rows;
    const Index bands = core::divide_up(n, kBand);
    for (Index step = 0; step < bands; ++step) {
      const Range band = Range{(kForward ? step : bands - 1 - step) * kBand, n}.head(kBand);
      const Range rest = kUpper ? Range{band.last, n} : Range{0, band.first};
      if (!kTransposed && !rest.empty())
        kernels_.subtract_product(a_(band, rest), x_ + rest.first, x_ + band.first);
      if (band.size() == kBand) {
        solve_corner<kUpper, kTransposed>(band.first, std::integral_constant<Index, kBand>());
      } else {
        solve_corner<kUpper, kTransposed>(band.first, band.size());
      }
      if (kTransposed && !rest.empty()) {
        kernels_.subtract_transposed_product(a_(band, rest), x_ + band.first, x_ + rest.first);
      }
    }
  }

  template <bool kUpper, bool kTransposed>
  void solve_corner(Index first, auto rows) const {
    const Index size = rows;
    constexpr bool kForward = kUpper == kTransposed;
    const auto at = [&](Index step) { return first + (kForward ? step : size - 1 - step); };
    T known[kBand];
#pragma GCC unroll 8
    for (Index step = 0; step < size; ++step) {
      const Index i = at(step);
      T sum = x_[i];
#pragma GCC unroll 8
      for (Index earlier = 0; earlier < step; ++earlier) {
        sum -=
            core::multiply(kTransposed ? a_(at(earlier), i) : a_(i, at(earlier)), known[earlier]);
      }
      x_[i] = known[step] = kUpper ? divided(sum, a_(i, i)) : sum;
    }
  }

  static T divided(T x, T pivot) {
    if constexpr (core::kIsComplex<T>) {
      const double square = core::squared_modulus(pivot);
      if (square < 0x1p-500 || square > 0x1p500) return x / pivot;
      return core::multiply(x, std::conj(pivot) * static_cast<core::Real<T>>(1 / square));
    } else {
      return x / pivot;
    }
  }

  const Kernels<T>& kernels_;
  Block<const T> a_;
  T* x_;
};

}  // namespace pivotry::dense::cpu
