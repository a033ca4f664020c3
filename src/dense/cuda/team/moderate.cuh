// Arithmetic in double on numbers far from the ends of the range, with no branch. Others give NaN.
#pragma once

#include "core/scalar.hpp"
#include "cuda/complex.cuh"

namespace pivotry::dense::team {

using Complex = cuda::Complex<double>;

/// To within an ulp, by one cubic step from the hardware's 20 bits.
__device__ inline double reciprocal(double x) {
  double guess = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
  const double error = fma(-x, guess, 1.0);
  return fma(guess, fma(error, error, error), guess);
}

__device__ inline Complex reciprocal(Complex x) {
  return core::times_real(core::conjugate(x), reciprocal(core::squared_modulus(x)));
}

__device__ inline double modulus(double x) {
  return fabs(x);
}

/// To the six digits that a norm needs.
__device__ inline double modulus(Complex x) {
  const double square = core::squared_modulus(x);
  double inverse = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(square + 0x1p-1000));
  return square * inverse;
}

/// sum − x·y.
template <class W>
__device__ W minus_product(W sum, W x, W y) {
  return core::multiply_add(core::negate(x), y, sum);
}

/// A pivot of Cholesky's method. If it is not positive, its NaN reaches all the later ones.
template <class W>
__device__ double positive_or_nan(W pivot) {
  return core::real_part(pivot) > 0 ? core::real_part(pivot) : NAN;
}

}  // namespace pivotry::dense::team
