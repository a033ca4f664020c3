// Potentials that leave no edge negative, or else a negative cycle.
//
// This is Bellman-Ford from an added root that has a zero edge to every vertex, with Tarjan's
// subtree disassembly: when a vertex is lowered, its descendants leave the tree of paths until the
// change reaches them. So a cycle is seen as soon as an edge would close one, every potential is
// the length of a simple path, and a vertex scanned in the k-th pass over the queue is at least k
// deep, which ends the search within n passes.
//
// Cherkassky and Goldberg, "Negative-cycle detection algorithms", 1999.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <vector>

#include "paths/graph/exact_sums.hpp"
#include "pivotry/error.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// A tree kept as a ring in preorder, so that a subtree is a run of deeper vertices after its top.
class PreorderTree {
 public:
  /// Every vertex starts as a child of the root, which is numbered n.
  explicit PreorderTree(Vertex n) : nodes_(n + Index{1}) {
    link(n, n);
    for (Vertex vertex = 0; vertex < n; ++vertex) attach(vertex, n);
  }

  [[nodiscard]] bool contains(Vertex vertex) const { return nodes_[vertex].depth != kOutside; }

  /// Makes a vertex from outside the tree a leaf.
  void attach(Vertex vertex, Vertex parent) {
    nodes_[vertex] = {.parent = parent, .depth = nodes_[parent].depth + 1};
    link(vertex, nodes_[parent].next);
    link(parent, vertex);
  }

  /// Takes a vertex and its descendants out of the tree.
  void remove_subtree(Vertex top) {
    if (!contains(top)) return;
    Vertex after = nodes_[top].next;
    for (; nodes_[after].depth > nodes_[top].depth; after = nodes_[after].next) {
      nodes_[after].depth = kOutside;
    }
    nodes_[top].depth = kOutside;
    link(nodes_[top].previous, after);
  }

  /// The cycle that an edge from a descendant up to `top` closes, even just after their removal.
  [[nodiscard]] std::vector<Vertex> cycle(Vertex top, Vertex descendant) const {
    std::vector<Vertex> vertices{top, descendant};
    while (vertices.back() != top) vertices.push_back(nodes_[vertices.back()].parent);
    std::ranges::reverse(vertices);
    return vertices;
  }

 private:
  static constexpr Vertex kOutside = -1;

  struct Node {
    Vertex parent = kNoVertex;
    Vertex depth = 0;
    Vertex previous = kNoVertex;
    Vertex next = kNoVertex;
  };

  void link(Vertex first, Vertex second) {
    nodes_[first].next = second;
    nodes_[second].previous = first;
  }

  std::vector<Node> nodes_;
};

/// First in, first out, with no vertex in it twice. It starts with all of them.
class VertexQueue {
 public:
  explicit VertexQueue(Vertex n) : present_(n, 0) {
    for (Vertex vertex = 0; vertex < n; ++vertex) push(vertex);
  }

  [[nodiscard]] bool empty() const { return vertices_.empty(); }

  void push(Vertex vertex) {
    if (present_[vertex] == 0) vertices_.push_back(vertex);
    present_[vertex] = 1;
  }

  Vertex pop() {
    const Vertex vertex = vertices_.front();
    vertices_.pop_front();
    present_[vertex] = 0;
    return vertex;
  }

 private:
  std::deque<Vertex> vertices_;
  std::vector<std::uint8_t> present_;
};

template <class Sum>
struct Potentials {
  /// For each vertex, the least distance to it from any vertex, itself included.
  std::vector<Sum> values = {};
  /// If this is not empty there are no values. Its weights' exact sum is negative.
  std::vector<Vertex> cycle = {};
};

/// A bound on what find_potentials allocates for each vertex, beside its value.
inline constexpr double kPotentialBytes = 32;

/// The graph has order(), and for_each_arc(from, visit), which calls visit(to, weight) for each
/// edge out of a vertex. Every sum is exact.
template <class Graph, class Sum>
Potentials<Sum> find_potentials(const Graph& graph, FixedPoint<Sum> fixed_point,
                                const Progress& progress) {
  constexpr Index kScansPerReport = 1024;
  const Vertex n = graph.order();
  std::vector<Sum> values(n);
  std::vector<Vertex> cycle;
  PreorderTree tree(n);
  VertexQueue queue(n);

  const auto lower = [&](Vertex from, Vertex to, const Sum& value) {
    tree.remove_subtree(to);
    if (!tree.contains(from)) {
      cycle = tree.cycle(to, from);
      return;
    }
    tree.attach(to, from);
    values[to] = value;
    queue.push(to);
  };

  for (Index scans = 0; !queue.empty();) {
    const Vertex from = queue.pop();
    if (!tree.contains(from)) continue;
    if (scans++ % kScansPerReport == 0 && progress && !progress(0)) throw Cancelled();
    graph.for_each_arc(from, [&, start = values[from]](Vertex to, auto weight) {
      const Sum value = start + fixed_point.exact(weight);
      if (value < values[to] && cycle.empty()) lower(from, to, value);
    });
    if (!cycle.empty()) return {.cycle = std::move(cycle)};
  }
  return {.values = std::move(values)};
}

}  // namespace pivotry::paths
