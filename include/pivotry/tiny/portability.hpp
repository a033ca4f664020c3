// What lets one source serve nvcc and plain C++17 compilers.
#pragma once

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

#ifdef __GNUC__
#define PIVOTRY_TINY_RARELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#else
#define PIVOTRY_TINY_RARELY(condition) (condition)
#endif
