// Rows that need no search. A path from s starts with one of its arcs, so for j ≠ s
//
//     d(s, j) = min over arcs s → u of w(s, u) + d(u, j),
//
// which is a few passes over rows that are already known, and far cheaper than a heap.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "paths/search/search.hpp"

namespace pivotry::paths {

/// Every arc out of a derived source leads to a searched one.
struct Sources {
  std::vector<Vertex> searched;
  std::vector<Vertex> derived;
};

/// Where sums can round, only a source with no arcs is derived. Another's sums would not be those
/// along its tree, and its ties might not make a tree at all.
template <class T>
Sources divide_sources(const SparseGraph<T>& graph) {
  const Vertex n = graph.order();
  const std::vector<std::uint8_t> derived = independent_set(graph, sums_are_exact(graph) ? n : 0);
  Sources sources;
  for (Vertex source = 0; source < n; ++source) {
    (derived[source] != 0 ? sources.derived : sources.searched).push_back(source);
  }
  return sources;
}

/// Fills the row of `source`, where row_of(vertex) gives a Row, perhaps without predecessors.
///
/// Vertex j takes its predecessor p from the tree of the first u that is best for j. That u is best
/// for p too, and no earlier one is, or it would be best for j. So the chain from j stays in u's
/// tree until it meets the source, and cannot loop.
template <class T, class RowOf>
void derive_row(const SparseGraph<T>& graph, Vertex source, RowOf row_of) {
  const Vertex n = graph.order();
  const Row<T> row = row_of(source);
  row.start(source);
  for (const auto [next, weight] : graph.arcs(source)) {
    const Row<T> onward = row_of(next);
    if (row.predecessors.empty()) {
      for (Vertex to = 0; to < n; ++to) {
        row.distances[to] = std::min(row.distances[to], join(weight, onward.distances[to]));
      }
      continue;
    }
    for (Vertex to = 0; to < n; ++to) {
      const T length = join(weight, onward.distances[to]);
      if (length >= row.distances[to]) continue;
      row.distances[to] = length;
      row.predecessors[to] = to == next ? source : onward.predecessors[to];
    }
  }
}

}  // namespace pivotry::paths
