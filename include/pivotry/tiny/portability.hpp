// What lets one source serve nvcc, NVRTC and plain C++17 compilers.
#pragma once

#ifdef __CUDACC_RTC__
#include "pivotry/tiny/nvrtc.hpp"
#else
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "pivotry/status.hpp"
#endif

// An array stays in registers only if every index is a constant, so everything is inlined and every
// loop unrolled. Unoptimised host code has no registers to gain, and would only compile slowly.
#ifdef __CUDACC__
#define PIVOTRY_TINY_INLINE __host__ __device__ __forceinline__
#elif defined(__GNUC__) && defined(__OPTIMIZE__)
#define PIVOTRY_TINY_INLINE __attribute__((always_inline)) inline
#else
#define PIVOTRY_TINY_INLINE inline
#endif

#ifdef __CUDA_ARCH__
#define PIVOTRY_TINY_UNROLL _Pragma("unroll")
#else
#define PIVOTRY_TINY_UNROLL
#endif

// Unrolls a loop only if a matrix of this order is in registers. NVIDIA's compilers take the
// greatest count as they take no count.
#if defined(__CUDA_ARCH__) && (defined(__NVCC__) || defined(__CUDACC_RTC__))
#define PIVOTRY_TINY_PRAGMA(text) _Pragma(#text)
#define PIVOTRY_TINY_UNROLL_SMALL(order) \
  PIVOTRY_TINY_PRAGMA(unroll(::pivotry::tiny::detail::kUnrolling<order>))
#else
#define PIVOTRY_TINY_UNROLL_SMALL(order) PIVOTRY_TINY_UNROLL
#endif

// A rare path is a function of its own with its loops left rolled, so it is short and quick to
// compile. Its arguments are in memory: pass it copies, and the originals stay in registers.
#ifdef __CUDACC__
#define PIVOTRY_TINY_OUTLINE __host__ __device__ __noinline__
#elif defined(__GNUC__)
#define PIVOTRY_TINY_OUTLINE __attribute__((noinline))
#else
#define PIVOTRY_TINY_OUTLINE
#endif

#ifdef __CUDA_ARCH__
#define PIVOTRY_TINY_ROLLED _Pragma("unroll 1")
#else
#define PIVOTRY_TINY_ROLLED
#endif

#if defined(__GNUC__) || defined(__CUDACC_RTC__)
#define PIVOTRY_TINY_RARELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#else
#define PIVOTRY_TINY_RARELY(condition) (condition)
#endif

namespace pivotry::tiny::detail {

inline constexpr int kIntMax = 0x7fffffff;

/// A small matrix is worked on in registers, and a large one on the stack.
template <int kN>
inline constexpr bool kIsSmall = kN <= 8;

template <int kN>
inline constexpr int kUnrolling = kIsSmall<kN> ? kIntMax : 1;

template <int kN>
using IfSmall = std::enable_if_t<kIsSmall<kN>, int>;
template <int kN>
using IfLarge = std::enable_if_t<!kIsSmall<kN>, int>;

// nvrtc.hpp repeats these, and kernels hand them to the host as numbers.
static_assert(static_cast<int>(Status::ok) == 0 && static_cast<int>(Status::singular) == 1 &&
              static_cast<int>(Status::out_of_range) == 2 &&
              static_cast<int>(Status::not_finite) == 5 &&
              static_cast<int>(Status::not_positive_definite) == 6);

}  // namespace pivotry::tiny::detail
