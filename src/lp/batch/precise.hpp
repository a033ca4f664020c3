// Double-double numbers and sums for kernels, which the QD library does not reach. On the host it
// needs -ffp-contract=off.
//
// Joldes, Muller and Popescu, "Tight and rigorous error bounds for basic building blocks of
// double-word arithmetic", 2017.
#pragma once

#include <cfloat>
#include <cmath>

#include "core/host_device.hpp"

namespace pivotry::lp::batch {

/// high + low, where high is that sum rounded.
struct Precise {
  [[nodiscard]] PIVOTRY_HOST_DEVICE Precise operator-() const { return {-high, -low}; }

  /// To within 3u² of the two terms' sizes.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Precise operator+(Precise other) const {
    const Precise first = sum_of(high, other.high);
    return sum_of(first.high, first.low + (low + other.low));
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Precise operator-(double other) const {
    return *this + Precise{-other};
  }

  /// Not yet rounded in that way, so only for adding.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Precise times(double factor) const {
#ifdef __CUDA_ARCH__
    const double product = __dmul_rn(high, factor);
#else
    const double product = high * factor;
#endif
    return {product, std::fma(low, factor, std::fma(high, factor, -product))};
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE static Precise sum_of(double a, double b) {
    const double sum = a + b;
    const double of_b = sum - a;
    return {sum, (a - (sum - of_b)) + (b - of_b)};
  }

  double high = 0;
  double low = 0;
};

/// A sum of products, as lp/numbers/sum.hpp has it.
struct PreciseSum {
  PIVOTRY_HOST_DEVICE void add(Precise first, double second) {
    const Precise term = first.times(second);
    value = value + term;
    size += std::fabs(term.high);
    terms += first.high != 0 && second != 0 ? 1 : 0;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE PreciseSum merged(const PreciseSum& other) const {
    return {value + other.value, size + other.size, terms + other.terms};
  }

  /// From rounding and from underflow.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double error() const {
    return terms * (0x1p-102 * size + DBL_MIN);
  }

  Precise value;
  double size = 0;
  double terms = 0;
};

}  // namespace pivotry::lp::batch
