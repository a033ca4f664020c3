// Seeded graphs for the orderings and the sparse Cholesky factor.
#pragma once

#include <random>
#include <set>
#include <vector>

#include "ordering/graph.hpp"

namespace pivotry::test {

/// A square grid, with so many more edges at random, and the first `hubs` joined to all.
inline ordering::Graph grid_graph(int side, int random_edges = 0, int hubs = 0) {
  const int n = side * side;
  std::vector<std::set<int>> lists(n);
  const auto join = [&](int a, int b) {
    if (a == b) return;
    lists[a].insert(b);
    lists[b].insert(a);
  };
  std::minstd_rand random(side);
  for (int v = 0; v < n; ++v) {
    if (v % side > 0) join(v, v - 1);
    if (v >= side) join(v, v - side);
    for (int hub = 0; hub < hubs; ++hub) join(v, hub);
  }
  for (int edge = 0; edge < random_edges; ++edge) {
    const auto a = static_cast<int>(random() % n);
    join(a, static_cast<int>(random() % n));
  }
  ordering::Graph graph;
  for (const std::set<int>& list : lists) {
    graph.neighbours.insert(graph.neighbours.end(), list.begin(), list.end());
    graph.offsets.push_back(static_cast<int>(graph.neighbours.size()));
  }
  return graph;
}

}  // namespace pivotry::test
