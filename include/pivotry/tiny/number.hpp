// The numbers that the tiny routines compute in, and their conversion from and to the user's types.
#pragma once

#include "pivotry/tiny/portability.hpp"

namespace pivotry::tiny::detail {

template <class R>
struct alignas(2 * sizeof(R)) Complex {
  using value_type = R;
  R re;
  R im;
};

template <class T>
inline constexpr bool kIsReal = std::is_same_v<T, float> || std::is_same_v<T, double>;

// A complex type is known by its members, so that no header of CUDA's is needed.
template <class T, class = void>
struct PartOf {
  using Type = T;
};

template <class T>
struct PartOf<T, std::void_t<typename T::value_type>> {
  using Type = typename T::value_type;
};

template <class T>
struct PartOf<T, std::enable_if_t<std::is_same_v<decltype(T::x), decltype(T::y)>>> {
  using Type = decltype(T::x);
};

/// float or double.
template <class T>
using Real = typename PartOf<T>::Type;

template <class T>
inline constexpr bool kIsScalar =
    kIsReal<T> || (kIsReal<Real<T>> && sizeof(T) == 2 * sizeof(Real<T>));

/// What stands for the user's T in all arithmetic.
template <class T>
using Number = std::conditional_t<kIsReal<T>, T, Complex<Real<T>>>;

/// The same bytes as another type. It runs no constructor, since std::complex has none for the
/// device.
template <class To, class From>
PIVOTRY_TINY_INLINE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else {
    union Storage {
      PIVOTRY_TINY_INLINE Storage() : nothing() {}
      char nothing;
      To value;
    } storage;
    memcpy(static_cast<void*>(&storage.value), static_cast<const void*>(&from), sizeof from);
    return storage.value;
  }
}

template <class T>
PIVOTRY_TINY_INLINE Number<T> to_number(T x) {
  return detail::same_bits<Number<T>>(x);
}

/// The real number x as a V.
template <class V>
PIVOTRY_TINY_INLINE V from_real(Real<V> x) {
  if constexpr (kIsReal<V>) {
    return x;
  } else {
    return {x, 0};
  }
}

template <class R>
PIVOTRY_TINY_INLINE Complex<R> operator-(Complex<R> x) {
  return {-x.re, -x.im};
}

template <class R>
PIVOTRY_TINY_INLINE Complex<R> operator+(Complex<R> x, Complex<R> y) {
  return {x.re + y.re, x.im + y.im};
}

template <class R>
PIVOTRY_TINY_INLINE Complex<R> operator*(Complex<R> x, R y) {
  return {x.re * y, x.im * y};
}

template <class R>
PIVOTRY_TINY_INLINE Complex<R> operator*(Complex<R> x, Complex<R> y) {
  return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

/// sum − x·y, in an order that compiles to fused multiply-adds alone.
template <class V>
PIVOTRY_TINY_INLINE V minus_product(V sum, V x, V y) {
  if constexpr (kIsReal<V>) {
    return sum - x * y;
  } else {
    return {sum.re - x.re * y.re + x.im * y.im, sum.im - x.re * y.im - x.im * y.re};
  }
}

template <class V>
PIVOTRY_TINY_INLINE V conjugate(V x) {
  if constexpr (!kIsReal<V>) x.im = -x.im;
  return x;
}

template <class V>
PIVOTRY_TINY_INLINE Real<V> real_part(V x) {
  if constexpr (kIsReal<V>) {
    return x;
  } else {
    return x.re;
  }
}

template <class V>
PIVOTRY_TINY_INLINE bool is_zero(V x) {
  if constexpr (kIsReal<V>) {
    return x == 0;
  } else {
    return x.re == 0 && x.im == 0;
  }
}

}  // namespace pivotry::tiny::detail
