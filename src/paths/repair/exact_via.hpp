// The vias that the plain loop would record if nothing rounded.
#pragma once

#include <algorithm>
#include <vector>

#include "paths/graph/sparse_graph.hpp"

namespace pivotry::paths {

/// Fills the row of `source`, from which `search` has just run. The last pivot to shorten a path is
/// the least k for which some shortest path passes through no vertex above k. So tight arcs are
/// followed through the vertices up to 0, then up to 1, and so on.
template <class T, class Search>
void find_exact_via(const SparseGraph<T>& graph, const Search& search, Vertex source,
                    MatrixView<Vertex> via) {
  constexpr Vertex kUnreached = -2;
  const Vertex n = graph.order();
  for (Vertex to = 0; to < n; ++to) via(source, to) = to == source ? kNoVertex : kUnreached;

  std::vector<Vertex> stack;
  const auto spread = [&](Vertex start, Vertex pivot) {
    for (stack.push_back(start); !stack.empty();) {
      const Vertex from = stack.back();
      stack.pop_back();
      for (const Arc<T>& arc : graph.arcs(from)) {
        if (via(source, arc.to) != kUnreached || !search.is_tight(from, arc)) continue;
        via(source, arc.to) = pivot;
        if (arc.to < pivot) stack.push_back(arc.to);
      }
    }
  };
  spread(source, kNoVertex);
  for (Vertex pivot = 0; pivot < n; ++pivot) {
    if (via(source, pivot) != kUnreached) spread(pivot, pivot);
  }
  for (Vertex to = 0; to < n; ++to) via(source, to) = std::max(via(source, to), kNoVertex);
}

}  // namespace pivotry::paths
