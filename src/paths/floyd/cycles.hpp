// What Floyd-Warshall must know of a graph's cycles before it starts: that none is negative, and
// whether one may be so light that rounding sends a path round it.
//
// If potentials settle although each edge is lighter by a toll, then every cycle weighs at least
// that toll for each of its edges, less the rounding of the potentials.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "paths/floyd/steps.hpp"
#include "paths/graph/negative_cycle.hpp"
#include "paths/graph/on_host.hpp"

namespace pivotry::paths {

struct Cycles {
  /// One whose exact weight is negative, or nothing.
  std::vector<Vertex> negative = {};
  bool may_be_light = false;
};

/// Whether T adds exactly any entries of this extent whose sums stay within `reach` of zero.
template <class T>
bool adds_exactly(const Extent<T>& extent, double reach) {
  return std::is_integral_v<T> ||
         (!extent.fractional && 2 * reach <= std::ldexp(1.0, std::numeric_limits<T>::digits));
}

/// How far below zero the potentials go, if they settle soon. Any path is at least `floor` long.
/// They prove as much for the transpose.
template <class T>
std::optional<double> depth_of_potentials(Steps<T>& steps, Block<const T> weights, Wide<T> toll,
                                          double floor) {
  // The host's search meets a cycle long before Bellman-Ford's n-th sweep.
  constexpr Index kSweeps = 64;
  std::vector<Wide<T>> potentials(weights.rows, 0);
  if (!steps.settle(weights, potentials, kSweeps, toll)) return std::nullopt;
  const Wide<T> least = std::ranges::min(potentials);
  if (least <= kTooLow<Wide<T>> || static_cast<double>(least) < floor) return std::nullopt;
  return -static_cast<double>(least);
}

/// For weights of which some are negative. `view` is the caller's, and `weights` are the same
/// entries in the back end's memory.
template <class T>
Cycles weigh_cycles(core::Backend& backend, Steps<T>& steps, MatrixView<T> view,
                    Block<const T> weights, const Extent<T>& extent, Record record,
                    const Progress& progress) {
  const std::vector<T> loops = fetch(backend, weights.data, weights.rows, weights.stride + 1);
  for (Vertex vertex = 0; vertex < weights.rows; ++vertex) {
    if (loops[vertex] < 0) return {{vertex, vertex}};
  }

  const auto n = static_cast<double>(weights.rows);
  const double lowest = n * static_cast<double>(extent.least);
  const double highest = n * static_cast<double>(std::max<T>(extent.greatest, 0));
  const bool is_exact = adds_exactly(extent, std::max(highest, -lowest));
  const std::optional<double> depth = depth_of_potentials<T>(steps, weights, 0, lowest);
  if (depth && is_exact) return {};
  if constexpr (std::is_floating_point_v<T>) {
    const auto bears = [&](double toll) {
      return depth_of_potentials<T>(steps, weights, toll, lowest - n * toll).has_value();
    };
    if (depth) {
      // A lap must cost more than n sums can round by. It spoils a distance only through the sums
      // that it brings in, which the depth bounds, but it can bend a tree through any.
      const double reach = *depth + (record == Record::nothing ? 0 : highest);
      if (bears(4 * n * std::numeric_limits<T>::epsilon() * reach)) return {};
      if (bears(4 * std::numeric_limits<double>::epsilon() * *depth)) return {.may_be_light = true};
    }
  }
  OnHost<T> on_host(backend, view);
  return {find_negative_cycle<T>(core::operand_of(on_host.read()), progress), !is_exact};
}

}  // namespace pivotry::paths
