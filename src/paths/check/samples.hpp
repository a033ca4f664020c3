// The rows that the default check samples, and how near two methods' distances must be.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "paths/graph/min_plus.hpp"

namespace pivotry::paths {

inline constexpr Index kSampleCount = 3;

/// kSampleCount different vertices, or all if there are fewer.
inline std::vector<Vertex> sample_sources(Index n, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::vector<Vertex> sources;
  while (std::ssize(sources) < std::min(n, kSampleCount)) {
    const auto source = static_cast<Vertex>(engine() % static_cast<std::uint64_t>(n));
    if (std::ranges::find(sources, source) == sources.end()) sources.push_back(source);
  }
  return sources;
}

/// Whether `actual` is the distance `expected` in a graph of n vertices, none of whose distances is
/// below −depth. Integers must be equal. In floating point each of two methods makes fewer than n
/// sums, of parts of the path, and no part is larger than |expected| + 2·depth.
template <class T>
bool agrees(T actual, Wide<T> expected, Index n, double depth) {
  if (actual == kNoPath<T> || expected == kNoPath<Wide<T>>) {
    return actual == kNoPath<T> && expected == kNoPath<Wide<T>>;
  }
  if constexpr (std::is_integral_v<T>) {
    return actual == expected;
  } else {
    const double relative = static_cast<double>(n) * std::numeric_limits<T>::epsilon();
    return std::abs(actual - expected) <= relative * std::abs(expected) + 2 * relative * depth;
  }
}

}  // namespace pivotry::paths
