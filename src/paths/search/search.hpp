// Dijkstra's search from one source. Each thread keeps a search, and reuses its memory.
//
// Dijkstra, "A note on two problems in connexion with graphs", 1959.
// Johnson, "Efficient algorithms for shortest paths in sparse networks", 1977.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "paths/graph/long_sum.hpp"
#include "paths/graph/min_plus.hpp"
#include "paths/graph/sparse_graph.hpp"
#include "paths/search/vertex_heap.hpp"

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

/// For graphs with no negative weight. The heap takes most of the time, so an independent set of
/// vertices with few arcs bypasses it: each relaxes its arcs whenever it is lowered. That is the
/// same search with two arcs taken as one, and it forms the same sums.
template <class T>
class PlainSearch {
  // Lengths without a sign order as their bits do, and two integers' bits add without wrapping.
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

 public:
  explicit PlainSearch(const SparseGraph<T>& graph)
      : graph_(graph),
        heap_(graph.order(), std::bit_cast<Bits>(kNoPath<T>)),
        bypassing_(independent_set(graph, kMostArcsToBypass)),
        shorter_(graph.order()) {}

  void run(Vertex source, Row<T> row) {
    const auto lower = [&](Vertex from, Vertex to, Bits length) {
      if (length >= std::bit_cast<Bits>(row.distances[to])) return false;
      row.distances[to] = std::bit_cast<T>(length);
      row.predecessors[to] = from;
      return true;
    };
    row.start(source);
    heap_.offer(source, 0);
    while (!heap_.empty()) {
      const Vertex from = heap_.pop();
      for (const auto [to, length] : shorter_ways(from, row)) {
        if (!lower(from, to, length)) continue;  // A bypassing vertex has just done better.
        if (bypassing_[to] == 0) {
          heap_.offer(to, length);
          continue;
        }
        for (const auto [next, weight] : graph_.arcs(to)) {
          const Bits onward = extend(std::bit_cast<T>(length), weight);
          if (lower(to, next, onward)) heap_.offer(next, onward);
        }
      }
    }
  }

 private:
  // On road and airline networks, limits from 3 to 8 are about equally fast.
  static constexpr Index kMostArcsToBypass = 6;

  struct Way {
    Vertex to;
    Bits length;
  };

  // The vertices that an arc out of `from` brings nearer. No branch could predict which they are,
  // so every way is written, and only a shorter one is kept.
  std::span<const Way> shorter_ways(Vertex from, Row<T> row) {
    const T start = row.distances[from];
    Way* end = shorter_.data();
    for (const auto [to, weight] : graph_.arcs(from)) {
      const Bits length = extend(start, weight);
      *end = {to, length};
      end += length < std::bit_cast<Bits>(row.distances[to]) ? 1 : 0;
    }
    return {shorter_.data(), end};
  }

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
  std::vector<std::uint8_t> bypassing_;
  std::vector<Way> shorter_;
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
    heap_.offer(source, 0);
    while (!heap_.empty()) {
      const Vertex from = heap_.pop();
      settled_[from] = 1;
      for (const auto [to, weight] : graph_.arcs(from)) {
        const T length = join(row.distances[from], weight);
        // Only rounding can lower a settled vertex, and it could bend the tree into a loop.
        if (length >= row.distances[to] || settled_[to] != 0) continue;
        heap_.offer(to, length - potentials_[to]);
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
