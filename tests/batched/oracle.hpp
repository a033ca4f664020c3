// An independent judge of small matrices, in complex long double. That holds a value of any of the
// four scalar types exactly, so nothing here but the conversions is a template.
#pragma once

#include <array>
#include <complex>
#include <limits>

#include "dense/matrices.hpp"

namespace pivotry::test {

using Exact = std::complex<long double>;
using ExactMatrix = Matrix<Exact>;

/// A scalar type as a value.
struct NumberType {
  const char* name;
  bool is_complex;
  bool is_single;
  double roundoff;
  double least_normal;
  double greatest;

  /// The nearest value of this type. A real type drops the imaginary part.
  [[nodiscard]] Exact round(Exact x) const;
};

template <class T, class Limits = std::numeric_limits<RealOf<T>>>
constexpr NumberType number_type() {
  constexpr bool kComplex = !std::is_floating_point_v<T>;
  constexpr bool kSingle = sizeof(RealOf<T>) == 4;
  const char* const name = kComplex ? (kSingle ? "c64" : "c128") : (kSingle ? "f32" : "f64");
  return {name, kComplex, kSingle, Limits::epsilon() / 2, Limits::min(), Limits::max()};
}

inline constexpr std::array kNumberTypes = {number_type<float>(), number_type<double>(),
                                            number_type<std::complex<float>>(),
                                            number_type<std::complex<double>>()};

/// The nearest T. A real T drops the imaginary part.
template <class T>
T narrow(Exact x) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(x.real());
  } else {
    return T(x);
  }
}

/// What Gauss-Jordan elimination with complete pivoting finds. Its errors are about 2⁻¹¹ of those
/// of double. A zero pivot gives a phase of 0, a log_abs of -∞ and an infinite condition.
struct Truth {
  Exact phase;
  long double log_abs;
  ExactMatrix inverse;
  /// ‖A‖₁ ‖A⁻¹‖₁.
  double condition;

  [[nodiscard]] Exact determinant() const { return phase * std::exp(log_abs); }
};

Truth truth_of(const ExactMatrix& a);

ExactMatrix identity(Index n);
ExactMatrix product(const ExactMatrix& a, const ExactMatrix& b);
ExactMatrix adjoint(const ExactMatrix& a);

// Each of these errors is infinite if the answer holds a NaN.

/// ‖actual − expected‖₁ / ‖expected‖₁.
double relative_error(const ExactMatrix& actual, const ExactMatrix& expected);
/// ‖X·A − I‖₁ / (‖A‖₁ ‖X‖₁).
double inverse_error(const ExactMatrix& a, const ExactMatrix& x);
/// The largest ‖A·x − b‖₁ / (‖A‖₁ ‖x‖₁) of any column.
double backward_error(const ExactMatrix& a, const ExactMatrix& x, const ExactMatrix& b);
/// ‖L·Lᴴ − A‖₁ / ‖A‖₁.
double cholesky_error(const ExactMatrix& a, const ExactMatrix& l);

}  // namespace pivotry::test
