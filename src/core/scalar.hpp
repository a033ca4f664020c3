// Arithmetic on real and complex scalars, for host code and kernels alike. A complex type is any
// template with real(), imag() and a constructor from the two. Products are written out, since
// std::complex's call a slow library routine.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/host_device.hpp"

namespace pivotry::core {

template <class T>
struct ScalarTraits {
  using Real = T;
  using Wide = double;
};

template <template <class> class Complex, class Part>
struct ScalarTraits<Complex<Part>> {
  using Real = Part;
  using Wide = Complex<double>;
};

template <class T>
using Real = typename ScalarTraits<T>::Real;

/// T in double precision.
template <class T>
using Wide = typename ScalarTraits<T>::Wide;

template <class T>
inline constexpr bool kIsComplex = !std::is_same_v<T, Real<T>>;

template <class T>
inline constexpr double kUnitRoundoff = std::numeric_limits<Real<T>>::epsilon() / 2;

/// What exponent_of gives for zero, and for NaN and infinity. Both lie far outside any sum of a few
/// true exponents.
inline constexpr int kZeroExponent = -(1 << 20);
inline constexpr int kNotFiniteExponent = 1 << 20;

template <class R>
struct FloatFormat {
  static constexpr int kFractionBits = std::numeric_limits<R>::digits - 1;
  static constexpr int kBias = std::numeric_limits<R>::max_exponent - 1;
  using Bits = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
};

template <class To, class From>
PIVOTRY_HOST_DEVICE To convert(From x) {
  if constexpr (kIsComplex<To>) {
    return To(static_cast<Real<To>>(x.real()), static_cast<Real<To>>(x.imag()));
  } else {
    return static_cast<To>(x);
  }
}

template <class T>
PIVOTRY_HOST_DEVICE T negate(T x) {
  if constexpr (kIsComplex<T>) {
    return T(-x.real(), -x.imag());
  } else {
    return -x;
  }
}

template <class T>
PIVOTRY_HOST_DEVICE T conjugate(T x) {
  if constexpr (kIsComplex<T>) {
    return T(x.real(), -x.imag());
  } else {
    return x;
  }
}

template <class T>
PIVOTRY_HOST_DEVICE Real<T> real_part(T x) {
  if constexpr (kIsComplex<T>) {
    return x.real();
  } else {
    return x;
  }
}

template <class T>
PIVOTRY_HOST_DEVICE T times_real(T x, Real<T> factor) {
  if constexpr (kIsComplex<T>) {
    return T(x.real() * factor, x.imag() * factor);
  } else {
    return x * factor;
  }
}

template <class T>
PIVOTRY_HOST_DEVICE T add(T x, T y) {
  if constexpr (kIsComplex<T>) {
    return T(x.real() + y.real(), x.imag() + y.imag());
  } else {
    return x + y;
  }
}

template <class T>
PIVOTRY_HOST_DEVICE T multiply(T x, T y) {
  if constexpr (kIsComplex<T>) {
    return T(x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real());
  } else {
    return x * y;
  }
}

/// sum + x·y.
template <class T>
PIVOTRY_HOST_DEVICE T multiply_add(T x, T y, T sum) {
  if constexpr (kIsComplex<T>) {
    return T(sum.real() + x.real() * y.real() - x.imag() * y.imag(),
             sum.imag() + x.real() * y.imag() + x.imag() * y.real());
  } else {
    return sum + x * y;
  }
}

/// |x|². It overflows early, so give it scaled values.
template <class T>
PIVOTRY_HOST_DEVICE Real<T> squared_modulus(T x) {
  if constexpr (kIsComplex<T>) {
    return x.real() * x.real() + x.imag() * x.imag();
  } else {
    return x * x;
  }
}

/// |re| + |im|, by which pivots are chosen.
template <class T>
PIVOTRY_HOST_DEVICE Real<T> magnitude(T x) {
  if constexpr (kIsComplex<T>) {
    return std::abs(x.real()) + std::abs(x.imag());
  } else {
    return std::abs(x);
  }
}

template <class T>
PIVOTRY_HOST_DEVICE bool is_finite(T x) {
  if constexpr (kIsComplex<T>) {
    return std::isfinite(x.real()) && std::isfinite(x.imag());
  } else {
    return std::isfinite(x);
  }
}

/// ⌊log₂|x|⌋, of the larger part if x is complex.
template <class T>
PIVOTRY_HOST_DEVICE int exponent_of(T x) {
  if constexpr (kIsComplex<T>) {
    const int real = exponent_of(x.real());
    const int imag = exponent_of(x.imag());
    return real > imag ? real : imag;
  } else {
    using Format = FloatFormat<T>;
    typename Format::Bits bits = 0;
    std::memcpy(&bits, &x, sizeof x);
    const int field = static_cast<int>(bits << 1 >> (Format::kFractionBits + 1));
    if (field == 0) return x == 0 ? kZeroExponent : std::ilogb(x);
    return field > 2 * Format::kBias ? kNotFiniteExponent : field - Format::kBias;
  }
}

/// x · 2^exponent, which is exact unless it overflows or is subnormal.
template <class T>
PIVOTRY_HOST_DEVICE T times_power_of_two(T x, int exponent) {
  if constexpr (kIsComplex<T>) {
    return T(times_power_of_two(x.real(), exponent), times_power_of_two(x.imag(), exponent));
  } else {
    using Format = FloatFormat<T>;
    if (exponent <= -Format::kBias || exponent > Format::kBias) return std::ldexp(x, exponent);
    const auto bits = static_cast<typename Format::Bits>(exponent + Format::kBias)
                      << Format::kFractionBits;
    T power = 0;
    std::memcpy(&power, &bits, sizeof power);
    return x * power;
  }
}

/// Whether x is zero or subnormal, so that 1/x may overflow.
template <class T>
PIVOTRY_HOST_DEVICE bool is_negligible(T x) {
  return magnitude(x) < static_cast<Real<T>>(sizeof(Real<T>) == 4 ? FLT_MIN : DBL_MIN);
}

/// 1/x, or 0 if x is negligible.
template <class T>
PIVOTRY_HOST_DEVICE T reciprocal_or_zero(T x) {
  const bool negligible = is_negligible(x);
  const T safe = negligible ? T(1) : x;
  if constexpr (kIsComplex<T>) {
    // Scaled to about 1, the squared modulus neither overflows nor underflows.
    const int exponent = exponent_of(safe);
    const T scaled = times_power_of_two(safe, -exponent);
    const Real<T> factor = negligible ? 0 : 1 / squared_modulus(scaled);
    return times_power_of_two(T(scaled.real() * factor, -scaled.imag() * factor), -exponent);
  } else {
    const T inverse = 1 / safe;
    return negligible ? 0 : inverse;
  }
}

}  // namespace pivotry::core
