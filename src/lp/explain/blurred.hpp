// Sums that know their error, how far rounding the data could move them, and whether they are zero.
//
// Kenney and Laub, "Small-sample statistical condition estimates for general matrix functions",
// 1994.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <random>
#include <type_traits>

#include "lp/explain/coefficient.hpp"
#include "lp/numbers/residue.hpp"
#include "lp/numbers/sum.hpp"

namespace pivotry::lp::explain {

/// A number that a range depends on is lost at this precision.
struct OutOfBits : std::exception {};

/// A size from ½ to 1, of either sign.
inline double random_share(std::mt19937_64& random) {
  const double centred = static_cast<double>(random() >> 11) * 0x1p-53 - 0.5;
  return centred + std::copysign(0.5, centred);
}

/// To first order, how a number moves if the data become the decimals that they were read from, and
/// twice if they move as far at random.
using Samples = std::array<double, 3>;

template <std::size_t N>
void add_multiple(std::array<double, N>& sum, const std::array<double, N>& lanes, double factor) {
  for (std::size_t lane = 0; lane < N; ++lane) sum[lane] += lanes[lane] * factor;
}

/// A computed number.
template <class Real>
struct Blurred {
  Real value = 0.0;
  /// Of the arithmetic.
  Size<Real> error = 0.0;
  /// Of the exact number.
  Residue residue = {};
  /// BigFloats ignore the rest. The random samples have only what comes through the basis, and
  /// `blur` bounds the other terms' rounding.
  Samples samples = {};
  double blur = 0;

  /// Adds y·a, for a number a of the model.
  void add(const Blurred& y, double a, double rounding = 0) {
    const Real term = y.value * a;
    add_term(term, y.error * std::abs(a), y.residue * Residue(a));
    add_multiple(samples, y.samples, a);
    samples[0] += to_double(term) * rounding;
    blur += y.blur * std::abs(a) + std::abs(to_double(term) * rounding);
  }

  /// Adds y·a, for an a that does not depend on the basis.
  void add(const Blurred& y, const Blurred& a) {
    add_term(y.value * a.value, y.error * (size_of(a.value) + a.error) + size_of(y.value) * a.error,
             y.residue * a.residue);
    add_multiple(samples, y.samples, to_double(a.value));
    samples[0] += to_double(y.value) * a.samples[0];
    blur += std::abs(to_double(y.value)) * a.blur;
  }

  [[nodiscard]] static Blurred given(double number, double rounding = 0) {
    return {number, 0.0, Residue(number), {number * rounding}, std::abs(number * rounding)};
  }

  [[nodiscard]] Blurred operator-() const {
    return {-value, error, -residue, {-samples[0], -samples[1], -samples[2]}, blur};
  }

  /// Itself, or a true zero if it is one, or is one for the decimals and no more than `most`. All
  /// such zeros are thus those of one model.
  [[nodiscard]] Blurred settled(const Size<Real>& most) const {
    if (is_zero(residue)) return {};
    if constexpr (std::is_same_v<Real, DoubleDouble>) {
      // What the first order and the roundings' own precision leave.
      const double remainder = 1e-4 * size_of(value) + 1e-6 * reach();
      if (size_of(value) <= most && size_of(value + samples[0]) + error < remainder) return {};
    }
    return *this;
  }

  /// Throws OutOfBits unless it has 12 digits. Six do where the data's rounding outweighs the
  /// error.
  [[nodiscard]] Real known() const {
    if (is_zero(residue)) return 0.0;
    if (error < size_of(value) * (error < reach() * 1e-3 ? 1e-6 : 1e-12)) return value;
    throw OutOfBits();
  }

 private:
  // How far the data's rounding was seen to move it.
  [[nodiscard]] double reach() const {
    if (std::is_same_v<Real, BigFloat>) return 0;
    return blur + std::max({std::abs(samples[0]), std::abs(samples[1]), std::abs(samples[2])});
  }

  void add_term(const Real& term, const Size<Real>& error_of_term, Residue residue_of_term) {
    // Below this the lower half of a double-double underflows.
    constexpr double kUnderflow = 1e-290;
    const Size<Real> size = size_of(value) + size_of(term);
    if constexpr (std::is_same_v<Real, DoubleDouble>) {
      error += error_of_term + size * 0x1p-103 + kUnderflow;
    } else {
      error += error_of_term + times_power_of_two(size, 1 + BigFloat::kSpareBits - size.bits());
    }
    value += term;
    residue = residue + residue_of_term;
  }
};

}  // namespace pivotry::lp::explain
