// std::complex's counterpart in kernels. Its arithmetic is in core/scalar.hpp.
#pragma once

#include <complex>

#include "core/block.hpp"
#include "core/scalar.hpp"

namespace pivotry::cuda {

/// The same bytes as std::complex, aligned so that one instruction loads both parts.
template <class R>
class alignas(2 * sizeof(R)) Complex {
 public:
  using value_type = R;

  Complex() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): as std::complex.
  __host__ __device__ constexpr Complex(R real, R imag = 0) : real_(real), imag_(imag) {}

  [[nodiscard]] __host__ __device__ constexpr R real() const { return real_; }
  [[nodiscard]] __host__ __device__ constexpr R imag() const { return imag_; }

 private:
  R real_;
  R imag_;
};

template <class T>
struct OnDevice {
  using Type = T;
};

template <class R>
struct OnDevice<std::complex<R>> {
  using Type = Complex<R>;
};

template <class T>
struct OnDevice<const T> {
  using Type = const typename OnDevice<T>::Type;
};

/// The type that kernels use for the host's T.
template <class T>
using Native = typename OnDevice<T>::Type;

template <class T>
core::Block<Native<T>> native(core::Block<T> block) {
  return {reinterpret_cast<Native<T>*>(block.data), block.rows, block.columns, block.stride};
}

}  // namespace pivotry::cuda
