// What the tiny routines need of status.hpp and of the standard library, for NVRTC, which has no
// headers of its own. The names are private, so they cannot clash with those of CuPy or Jitify.
#pragma once

namespace pivotry {

enum class Status : unsigned char {
  ok = 0,
  singular = 1,
  out_of_range = 2,
  not_finite = 5,
  not_positive_definite = 6,
};

namespace tiny::detail::std {

using int16_t = short;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;

using ::abs;
using ::log;
using ::sqrt;

template <class...>
using void_t = void;

template <class T>
__device__ T&& declval();

template <class T, class U>
inline constexpr bool is_same_v = false;
template <class T>
inline constexpr bool is_same_v<T, T> = true;

template <class T>
inline constexpr int extent_v = 0;
template <class T, decltype(sizeof 0) kLength>
inline constexpr int extent_v<T[kLength]> = kLength;

// There is no std::array to specialise it.
template <class T>
struct tuple_size {};

template <class T>
struct Is {
  using Type = T;
};

template <bool kCondition, class T>
struct EnableIf {};
template <class T>
struct EnableIf<true, T> : Is<T> {};
template <bool kCondition, class T = void>
using enable_if_t = typename EnableIf<kCondition, T>::Type;

template <bool kCondition, class T, class U>
struct Conditional : Is<U> {};
template <class T, class U>
struct Conditional<true, T, U> : Is<T> {};
template <bool kCondition, class T, class U>
using conditional_t = typename Conditional<kCondition, T, U>::Type;

template <class T>
struct RemoveReference : Is<T> {};
template <class T>
struct RemoveReference<T&> : Is<T> {};
template <class T>
struct RemoveReference<T&&> : Is<T> {};
template <class T>
using remove_reference_t = typename RemoveReference<T>::Type;

template <class T>
struct RemoveCv : Is<T> {};
template <class T>
struct RemoveCv<const T> : Is<T> {};
template <class T>
struct RemoveCv<volatile T> : Is<T> {};
template <class T>
struct RemoveCv<const volatile T> : Is<T> {};
template <class T>
using remove_cv_t = typename RemoveCv<T>::Type;

template <class T, T... kValues>
struct integer_sequence {};

// By doubling, since NVRTC allows 200 nested instantiations.
template <bool kOneMore, class T, T... kValues>
__device__ auto doubled(integer_sequence<T, kValues...>) {
  constexpr T kHalf = sizeof...(kValues);
  return conditional_t<kOneMore, integer_sequence<T, kValues..., (kHalf + kValues)..., 2 * kHalf>,
                       integer_sequence<T, kValues..., (kHalf + kValues)...>>();
}

template <class T, T kCount>
__device__ auto make_integer_sequence() {
  if constexpr (kCount == 0) {
    return integer_sequence<T>();
  } else {
    return doubled < kCount % 2 != 0 > (make_integer_sequence<T, kCount / 2>());
  }
}

}  // namespace tiny::detail::std
}  // namespace pivotry
