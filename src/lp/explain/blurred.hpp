// Sums in double-double that know how far rounding could move them, and so whether they are zero.
//
// Kenney and Laub, "Small-sample statistical condition estimates for general matrix functions",
// 1994.
#pragma once

#include <qd/dd_real.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace pivotry::lp::explain {

/// The relative error of a number of the model. Whole numbers have only that of the arithmetic.
[[nodiscard]] inline double rounding_of(double number) {
  return std::floor(number) == number ? 0x1p-100 : std::numeric_limits<double>::epsilon();
}

/// Right-hand sides that are solved for together. The first gives a correction, and each of the
/// others the effect of rounding the data at random.
using Lanes = std::array<double, 4>;

inline void add_multiple(Lanes& sum, const Lanes& lanes, double factor) {
  for (std::size_t lane = 0; lane < sum.size(); ++lane) sum[lane] += lanes[lane] * factor;
}

/// An entry of a solution, with its last correction and its samples of error.
struct Blurred {
  dd_real value = 0.0;
  Lanes errors = {};
};

/// Σ yᵢ·aᵢ, for a solution y whose largest entry has the size `scale`.
class BlurredSum {
 public:
  explicit BlurredSum(double scale) : scale_(scale) {}

  void add(const Blurred& y, const dd_real& a, double error_of_a) {
    sum_.value += y.value * a;
    add_multiple(sum_.errors, y.errors, to_double(a));
    error_ += std::abs(to_double(y.value)) * error_of_a;
    yardstick_ += scale_ * std::abs(to_double(a));
  }

  void add_constant(double constant, double rounding) {
    sum_.value += constant;
    error_ += std::abs(constant) * rounding;
    yardstick_ += std::abs(constant);
  }

  /// What the sum would be if every entry of y were the largest, and nothing cancelled.
  [[nodiscard]] double yardstick() const { return yardstick_; }

  /// The sum, or 0 if rounding explains it.
  [[nodiscard]] dd_real value() const {
    // All three samples fall this far short of the true error about once in 10⁷ times.
    constexpr double kSampleFactor = 64;
    // In an ill-conditioned basis rounding could explain anything, so there the data count as
    // given.
    constexpr double kMostBlur = 1e-12;
    double blur = 0;
    for (const double sample : sum_.errors) blur = std::max(blur, std::abs(sample));
    blur = std::min(kSampleFactor * (blur + error_), kMostBlur * yardstick_);
    return std::abs(to_double(sum_.value)) <= blur ? dd_real(0.0) : sum_.value;
  }

 private:
  double scale_;
  Blurred sum_;
  double error_ = 0;
  double yardstick_ = 0;
};

}  // namespace pivotry::lp::explain
