// Sums along whole paths, on the host, that neither overflow nor round downward.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace pivotry::paths {

/// A type whose range holds any sum of 2^31 weights of type T.
template <class T>
using LongSum = std::conditional_t<std::is_integral_v<T>,
                                   std::conditional_t<sizeof(T) == 4, std::int64_t, __int128_t>,
                                   std::conditional_t<sizeof(T) == 4, double, long double>>;

static_assert(std::numeric_limits<long double>::max_exponent >
              std::numeric_limits<double>::max_exponent + 31);

/// The least value of the type that is not below a + b. If such sums lower a length on a trip round
/// a cycle, then the exact sum of its weights is negative: rounding cannot be the cause.
template <class Sum>
Sum sum_upward(Sum a, Sum b) {
  const Sum sum = a + b;
  if constexpr (std::is_floating_point_v<Sum>) {
    // Knuth's two-sum: a + b = sum + error, exactly.
    const Sum share_of_b = sum - a;
    const Sum error = (a - (sum - share_of_b)) + (b - share_of_b);
    if (error > 0) return std::nextafter(sum, std::numeric_limits<Sum>::infinity());
  }
  return sum;
}

}  // namespace pivotry::paths
