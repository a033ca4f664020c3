// The lengths that elimination adds in place of a graph's weights.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "paths/graph/sparse_graph.hpp"

namespace pivotry::paths::elimination {

inline constexpr std::string_view kTooLong = "its distances are near the end of their type's range";

/// Where sums are exact, Johnson's potentials h make every length w(u, v) + h(u) − h(v) at least
/// zero. Where they round, the potentials would take the digits of short paths, so the weights are
/// added as they are. No cycle may then be so light that a lap of it can seem a shortcut.
template <class T>
struct Reweighting {
  Reweighting(const SparseGraph<T>& graph, const Progress& progress);

  /// It is never −0, whose minimum with 0 would depend on their order.
  [[nodiscard]] T length(Vertex from, const Arc<T>& arc) const {
    return arc.weight + (potentials.empty() ? 0 : potentials[from] - potentials[arc.to]);
  }

  /// If this is not empty, nothing else holds.
  std::vector<Vertex> negative_cycle;
  /// Why elimination cannot add these weights, or empty if it can.
  std::string_view obstacle;
  /// Empty unless they are used.
  std::vector<T> potentials;
  /// No distance is below −depth.
  double depth = 0;
  /// As in Sweep.
  bool may_be_long = false;
};

}  // namespace pivotry::paths::elimination
