// The bit-level scalar routines, against the C library over each type's whole range.
#include "core/scalar.hpp"

#include <gtest/gtest.h>

#include <complex>

namespace pivotry::core {
namespace {

template <class T>
class RealScalar : public testing::Test {};
using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(RealScalar, RealTypes);

template <class T>
constexpr int kLeastExponent =
    std::numeric_limits<T>::min_exponent - std::numeric_limits<T>::digits;

TYPED_TEST(RealScalar, ExponentsAndScalingsAgreeWithTheCLibrary) {
  using T = TypeParam;
  constexpr int kEnd = std::numeric_limits<T>::max_exponent;
  for (int exponent = kLeastExponent<T>; exponent < kEnd; ++exponent) {
    const T x = std::ldexp(T(-1.25), exponent);
    ASSERT_EQ(exponent_of(x), std::ilogb(x));
    for (const int shift : {-exponent, -2 * kEnd, -kEnd, 1 - kEnd, -1, kEnd - 1, kEnd, 2 * kEnd}) {
      ASSERT_EQ(times_power_of_two(x, shift), std::ldexp(x, shift)) << x << " by " << shift;
    }
  }
}

TYPED_TEST(RealScalar, ZeroAndNonFiniteValuesHaveExponentsOfTheirOwn) {
  using Limits = std::numeric_limits<TypeParam>;
  EXPECT_EQ(exponent_of(TypeParam(-0.0)), kZeroExponent);
  EXPECT_EQ(exponent_of(-Limits::infinity()), kNotFiniteExponent);
  EXPECT_EQ(exponent_of(std::complex<TypeParam>(1, Limits::quiet_NaN())), kNotFiniteExponent);
}

TYPED_TEST(RealScalar, ComplexReciprocalsNeitherOverflowNorUnderflow) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  for (int exponent = Limits::min_exponent; exponent < Limits::max_exponent - 6; ++exponent) {
    const auto inverse = reciprocal_or_zero(std::complex<T>(3, 4) * std::ldexp(T(1), exponent));
    ASSERT_NEAR(std::ldexp(inverse.real(), exponent), 0.12, Limits::epsilon());
    ASSERT_NEAR(std::ldexp(inverse.imag(), exponent), -0.16, Limits::epsilon());
  }
  EXPECT_EQ(reciprocal_or_zero(std::complex<T>(0, Limits::denorm_min())), T(0));
}

}  // namespace
}  // namespace pivotry::core
