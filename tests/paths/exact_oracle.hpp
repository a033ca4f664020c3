// Shortest paths with no rounding, and seeded graphs whose cycles weigh zero or nearly so.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "paths/oracle.hpp"

namespace pivotry::test {

template <class Body>
void for_each_real(Body body) {
  body.template operator()<float>();
  body.template operator()<double>();
}

/// The weights here are multiples of 2^−64 below 2^56, so these units hold their sums.
using Exact = __int128_t;
inline constexpr int kExactPlaces = 64;

template <class T>
Exact exact(T weight) {
  return static_cast<Exact>(std::ldexp(weight, kExactPlaces));
}

inline double rounded(Exact sum) {
  return std::ldexp(static_cast<double>(sum), -kExactPlaces);
}

/// The length of a walk, and the sum of its weights' magnitudes.
struct Walk {
  bool exists = false;
  Exact length = 0;
  double mass = 0;
};

template <class T>
Walk walk_along(const Square<T>& weights, const std::vector<Vertex>& vertices) {
  Walk walk{!vertices.empty()};
  for (std::size_t k = 1; k < vertices.size(); ++k) {
    const T weight = weights(vertices[k - 1], vertices[k]);
    if (weight == kNoPath<T>) return {};
    walk.length += exact(weight);
    walk.mass += std::abs(weight);
  }
  return walk;
}

/// A shortest path for each pair, or nothing if some cycle is negative.
template <class T>
std::optional<Square<Walk>> exact_paths(const Square<T>& weights) {
  const Index n = weights.n;
  Square<Walk> best(n, {});
  for (Vertex i = 0; i < n; ++i) {
    for (Vertex j = 0; j < n; ++j) best(i, j) = i == j ? Walk{true} : walk_along(weights, {i, j});
  }
  for (Index k = 0; k < n; ++k) {
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j < n; ++j) {
        const Walk joined{best(i, k).exists && best(k, j).exists,
                          best(i, k).length + best(k, j).length, best(i, k).mass + best(k, j).mass};
        if (!joined.exists || (best(i, j).exists && best(i, j).length <= joined.length)) continue;
        if (i == j) return std::nullopt;
        best(i, j) = joined;
      }
    }
  }
  return best;
}

/// Pairs of edges of weight w and −w join the vertices in trees, which gives each a height. Other
/// edges weigh their rise, or more, rounded up. In one graph of four they are rounded to nearest,
/// so that a cycle may be negative by a last bit.
template <class T>
Square<T> graph_with_opposite_pairs(Index n, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  constexpr std::array kScales = {0.1, 0.1, 0.01, 1000.1, 1e7, 1e13};
  const std::uint64_t scales = 1 + engine() % kScales.size();
  const bool rounds_up = engine() % 4 != 0;
  const auto draw = [&] {
    const auto digit = static_cast<double>(1 + engine() % 9);
    return static_cast<T>(digit * kScales[engine() % scales]);
  };
  std::vector<Index> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, engine);

  Square<T> weights(n, kNoPath<T>);
  std::vector<Exact> heights(n, 0);
  for (Index at = 1; at < n; ++at) {
    if (engine() % 3 == 0) continue;
    const Index from = order[engine() % at];
    const T rise = engine() % 2 == 0 ? draw() : -draw();
    weights(from, order[at]) = rise;
    weights(order[at], from) = -rise;
    heights[order[at]] = heights[from] + exact(rise);
  }
  for (auto more = engine() % (3 * n); more > 0; --more) {
    const auto from = static_cast<Index>(engine() % n);
    const auto to = static_cast<Index>(engine() % n);
    if (from == to || weights(from, to) != kNoPath<T>) continue;
    const Exact least = heights[to] - heights[from] + (engine() % 2 == 0 ? 0 : exact(draw()));
    T& weight = weights(from, to) = static_cast<T>(rounded(least));
    if (rounds_up && exact(weight) < least) weight = std::nextafter(weight, kNoPath<T>);
  }
  return weights;
}

/// No weight is negative. Many are zero, or too small to change a sum.
template <class T>
Square<T> graph_with_zero_cycles(Index n, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  Square<T> weights(n, kNoPath<T>);
  for (Index edges = 3 * n; edges > 0; --edges) {
    const auto from = static_cast<Index>(engine() % n);
    const auto to = static_cast<Index>(engine() % n);
    if (engine() % 4 == 0) {
      weights(from, to) = weights(to, from) = engine() % 2 == 0 ? T{0} : T{0x1p-60};
    } else {
      weights(from, to) = static_cast<T>(0.1 * static_cast<double>(1 + engine() % 9));
    }
  }
  return weights;
}

}  // namespace pivotry::test
