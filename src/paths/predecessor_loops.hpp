// In floating point, the plain loop's predecessors can go round a cycle of weight near zero, since
// a lap may round to a shorter distance. The distances are still right to rounding.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// The first pair whose chain of predecessors never ends, in n² steps on the host. Every entry must
/// be a vertex or kNoVertex.
inline std::optional<std::pair<Vertex, Vertex>> find_predecessor_loop(
    MatrixView<const Vertex> predecessors) {
  const Index n = predecessors.rows();
  // The vertex whose chain first came by. A chain that meets an earlier one ends as that one did.
  std::vector<Vertex> walker(n);
  for (Vertex from = 0; from < n; ++from) {
    std::ranges::fill(walker, kNoVertex);
    for (Vertex to = 0; to < n; ++to) {
      Vertex at = to;
      for (; at != kNoVertex && walker[at] == kNoVertex; at = predecessors(from, at))
        walker[at] = to;
      if (at != kNoVertex && walker[at] == to) return std::pair(from, to);
    }
  }
  return std::nullopt;
}

}  // namespace pivotry::paths
