// What a proof allows for rounding.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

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

/// How far a claim may be from the length of a path, by that path's own sizes. Tolerance alone
/// would let a vast negative weight anywhere excuse every digit of a short distance.
///
/// Sums along the path err by less than 2·n·ε of its peak, the greatest |length| of any prefix. But
/// Johnson's reweighting in floating point rounds as its potentials do, even on an edge of weight
/// 0. So it is enough to keep half the digits of the peak, or of the least weight other than 0.
template <class T>
class PathTolerance {
 public:
  PathTolerance(Index n, std::span<const Edge<T>> edges)
      : relative_(std::max(4 * static_cast<double>(n) * kEpsilon, std::sqrt(kEpsilon))) {
    for (const Edge<T>& edge : edges) {
      if (edge.weight != 0) least_ = std::min(least_, std::abs(static_cast<double>(edge.weight)));
    }
  }

  [[nodiscard]] bool allows(double error, double peak) const {
    return std::abs(error) <= relative_ * std::max(peak, least_);
  }

 private:
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();

  double relative_;
  double least_ = std::numeric_limits<double>::infinity();
};

}  // namespace pivotry::paths
