// One relaxation, in the fewest instructions that each type and arithmetic allow. The DPX
// intrinsics are one instruction on Hopper, and CUDA's headers emulate them on older GPUs.
#pragma once

#include <type_traits>

#include "paths/floyd/arithmetic.hpp"

namespace pivotry::paths::gpu {

/// best ← a + b if that is less. Returns whether it was.
template <Arithmetic kArithmetic, class T>
__device__ bool relax(T& best, T a, T b) {
  if constexpr (kArithmetic == Arithmetic::positive && std::is_integral_v<T>) {
    // Unsigned, a sum with kNoPath neither wraps nor wins.
    using Unsigned = std::make_unsigned_t<T>;
    const Unsigned sum = static_cast<Unsigned>(a) + static_cast<Unsigned>(b);
    const bool less = sum < static_cast<Unsigned>(best);
    best = static_cast<T>(min(sum, static_cast<Unsigned>(best)));
    return less;
  } else {
    const T sum = kArithmetic == Arithmetic::careful ? join(a, b) : a + b;
    const bool less = sum < best;
    if constexpr (kArithmetic == Arithmetic::positive && std::is_same_v<T, float>) {
      best = fminf(sum, best);
    } else {
      best = less ? sum : best;
    }
    return less;
  }
}

}  // namespace pivotry::paths::gpu
