// Dijkstra's search from one source. Each thread keeps a search, and reuses its memory.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "paths/long_sum.hpp"
#include "paths/min_plus.hpp"
#include "paths/sparse_graph.hpp"
#include "paths/vertex_heap.hpp"

namespace pivotry::paths {

/// One source's part of the answer. A distance that is too long for T is left as kTooFar.
template <class T>
struct Row {
  std::span<T> distances;
  std::span<Vertex> predecessors;

  void start(Vertex source) const {
    std::ranges::fill(distances, kNoPath<T>);
    std::ranges::fill(predecessors, kNoVertex);
    distances[source] = 0;
  }
};

/// For graphs with no negative weight.
template <class T>
class PlainSearch {
  // Lengths without a sign order as their bits do, and two integers' bits add without wrapping.
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

 public:
  explicit PlainSearch(const SparseGraph<T>& graph)
      : graph_(graph), heap_(graph.order(), std::bit_cast<Bits>(kNoPath<T>)) {}

  void run(Vertex source, Row<T> row) {
    row.start(source);
    heap_.offer(source, 0, true);
    while (!heap_.empty()) {
      const Vertex from = heap_.pop();
      const T start = row.distances[from];
      for (const auto [to, weight] : graph_.arcs(from)) {
        const Bits length = extend(start, weight);
        const auto known = std::bit_cast<Bits>(row.distances[to]);
        if (length >= known) continue;
        heap_.offer(to, length, known == std::bit_cast<Bits>(kNoPath<T>));
        row.distances[to] = std::bit_cast<T>(length);
        row.predecessors[to] = from;
      }
    }
  }

 private:
  // The bits of join(start, weight).
  static Bits extend(T start, T weight) {
    constexpr auto kMost = std::bit_cast<Bits>(kTooFar<T>);
    if constexpr (std::is_integral_v<T>) {
      return std::min(static_cast<Bits>(start) + static_cast<Bits>(weight), kMost);
    } else {
      return std::min(std::bit_cast<Bits>(start + weight), kMost);
    }
  }

  const SparseGraph<T>& graph_;
  VertexHeap<Bits> heap_;
};

/// Johnson's reweighting, for graphs with negative weights. With potentials h, none below kTooLow,
/// no edge has w(u, v) + h(u) − h(v) < 0, so vertices settle in the order of d(v) − h(v). Only that
/// order uses h: the distances are sums of the original weights.
template <class T>
class ReweightedSearch {
 public:
  ReweightedSearch(const SparseGraph<T>& graph, std::span<const LongSum<T>> potentials)
      : graph_(graph),
        potentials_(potentials),
        heap_(graph.order(), 4 * static_cast<LongSum<T>>(kTooFar<T>)),
        settled_(graph.order()) {}

  void run(Vertex source, Row<T> row) {
    row.start(source);
    std::ranges::fill(settled_, 0);
    heap_.offer(source, 0, true);
    while (!heap_.empty()) {
      const Vertex from = heap_.pop();
      settled_[from] = 1;
      for (const auto [to, weight] : graph_.arcs(from)) {
        const T length = join(row.distances[from], weight);
        // Only rounding can lower a settled vertex, and it could bend the tree into a loop.
        if (length >= row.distances[to] || settled_[to] != 0) continue;
        heap_.offer(to, length - potentials_[to], row.distances[to] == kNoPath<T>);
        row.distances[to] = length;
        row.predecessors[to] = from;
      }
    }
  }

 private:
  const SparseGraph<T>& graph_;
  std::span<const LongSum<T>> potentials_;
  VertexHeap<LongSum<T>> heap_;
  std::vector<std::uint8_t> settled_;
};

}  // namespace pivotry::paths
