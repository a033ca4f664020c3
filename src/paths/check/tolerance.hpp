// What a proof allows for rounding.
#pragma once

#include <cmath>
#include <limits>

#include "paths/graph/long_sum.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// How far a claim may be from the length of its path: nothing for integers, and otherwise twice
/// what agrees() allows.
template <class T>
struct Tolerance {
  using Length = std::conditional_t<std::is_integral_v<T>, LongSum<T>, double>;

  /// No distance among the n vertices is below −depth.
  Tolerance(Index n, double depth)
      : relative(2 * static_cast<double>(n) * std::numeric_limits<T>::epsilon()),
        absolute(2 * relative * depth) {}

  [[nodiscard]] Length at(T claim) const {
    if constexpr (std::is_integral_v<T>) {
      return 0;
    } else {
      return relative * std::abs(claim) + absolute;
    }
  }

  [[nodiscard]] bool allows(T claim, Length length) const {
    return length - claim <= at(claim) && claim - length <= at(claim);
  }

  /// Whether a path of this length shows that the claim is too long.
  [[nodiscard]] bool refutes(T length, T claim) const {
    return length < claim && (claim == kNoPath<T> || Length{claim} - length > at(claim));
  }

  double relative;
  double absolute;
};

}  // namespace pivotry::paths
