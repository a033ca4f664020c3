// Dijkstra's search from one source. Each thread keeps a search, and reuses its memory.
//
// Dijkstra, "A note on two problems in connexion with graphs", 1959.
// Johnson, "Efficient algorithms for shortest paths in sparse networks", 1977.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "paths/graph/exact_sums.hpp"
#include "paths/graph/min_plus.hpp"
#include "paths/graph/sparse_graph.hpp"
#include "paths/search/vertex_heap.hpp"

namespace pivotry::paths {

/// One source's part of the answer. A distance that is too long for T is left as kTooFar.
template <class T>
struct Row {
  std::span<T> distances;
  std::span<Vertex> predecessors;

  void start(Vertex source, T horizon = kNoPath<T>) const {
    std::ranges::fill(distances, horizon);
    std::ranges::fill(predecessors, kNoVertex);
    distances[source] = 0;
  }
};

/// A search of a graph that outgrows the cache mostly waits for memory. So it fetches a vertex's
/// arcs when that enters the heap, and their heads' entries when it is next to leave. That halves
/// the time for 200,000 vertices, and gains nothing for 4,000.
template <class T>
bool outgrows_cache(const SparseGraph<T>& graph) {
  return graph.order() > 16'384;
}

/// Fetches what the next vertex's arcs will read, with the heads' entries of each table.
template <class T, class Key, class... Entries>
[[gnu::always_inline]] inline void prefetch_next(const SparseGraph<T>& graph,
                                                 const VertexHeap<Key>& heap,
                                                 const Entries*... tables) {
  if (heap.empty()) return;
  for (const Arc<T>& arc : graph.arcs(heap.top())) {
    graph.prefetch_start(arc.to);
    heap.prefetch_place(arc.to);
    (__builtin_prefetch(tables + arc.to), ...);
  }
}

/// For graphs with no negative weight.
template <class T>
class PlainSearch {
  // Lengths without a sign order as their bits do, and two integers' bits add without wrapping.
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

 public:
  explicit PlainSearch(const SparseGraph<T>& graph)
      : graph_(graph),
        heap_(graph.order(), std::bit_cast<Bits>(kNoPath<T>)),
        is_large_(outgrows_cache(graph)) {
    if (is_large_) return;
    bypassing_ = independent_set(graph, kMostArcsToBypass);
    shorter_.resize(graph.largest_degree());
  }

  static constexpr double kBytesPerVertex = VertexHeap<Bits>::kBytesPerVertex + 1 + sizeof(Arc<T>);

  /// Later runs leave out the vertices that are `horizon` away or farther. It is above zero.
  void set_horizon(T horizon) { horizon_ = horizon; }

  void run(Vertex source, Row<T> row) {
    row.start(source, horizon_);
    heap_.offer(source, 0);
    if (is_large_) {
      settle_with_prefetches(row);
    } else {
      settle_with_bypasses(row);
    }
    if (horizon_ != kNoPath<T>) std::ranges::replace(row.distances, horizon_, kNoPath<T>);
  }

 private:
  // On road and airline networks, limits from 3 to 8 are about equally fast.
  static constexpr Index kMostArcsToBypass = 6;

  struct Way {
    Vertex to;
    Bits length;
  };

  static bool lower(Row<T> row, Vertex from, Vertex to, Bits length) {
    if (length >= std::bit_cast<Bits>(row.distances[to])) return false;
    row.distances[to] = std::bit_cast<T>(length);
    row.predecessors[to] = from;
    return true;
  }

  void settle_with_prefetches(Row<T> row) {
    while (!heap_.empty()) {
      const Vertex from = heap_.pop();
      prefetch_next(graph_, heap_, row.distances.data());
      const T start = row.distances[from];
      for (const auto [to, weight] : graph_.arcs(from)) {
        const Bits length = extend(start, weight);
        if (!lower(row, from, to, length)) continue;
        graph_.prefetch_arcs(to);
        heap_.offer(to, length);
      }
    }
  }

  // Within the cache the heap takes most of the time, so an independent set of vertices with few
  // arcs bypasses it: each relaxes its arcs whenever it is lowered. That is the same search with
  // two arcs taken as one, and it forms the same sums.
  void settle_with_bypasses(Row<T> row) {
    while (!heap_.empty()) {
      const Vertex from = heap_.pop();
      for (const auto [to, length] : shorter_ways(from, row)) {
        if (!lower(row, from, to, length)) continue;  // A bypassing vertex has just done better.
        if (bypassing_[to] == 0) {
          heap_.offer(to, length);
          continue;
        }
        for (const auto [next, weight] : graph_.arcs(to)) {
          const Bits onward = extend(std::bit_cast<T>(length), weight);
          if (lower(row, to, next, onward)) heap_.offer(next, onward);
        }
      }
    }
  }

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
  bool is_large_;
  T horizon_ = kNoPath<T>;
  std::vector<std::uint8_t> bypassing_;
  std::vector<Way> shorter_;
};

/// Johnson's reweighting, for graphs with negative weights. With potentials h, no edge has
/// w(u, v) + h(u) − h(v) < 0, so vertices settle in the order of d(v) − h(v). Exact lengths decide
/// that order and the tree, whatever cancels. The distances are sums in T along the tree.
template <class T, class Sum>
class ReweightedSearch {
 public:
  ReweightedSearch(const SparseGraph<T>& graph, FixedPoint<Sum> fixed_point,
                   std::span<const Sum> potentials)
      : graph_(graph),
        fixed_point_(fixed_point),
        potentials_(potentials),
        heap_(graph.order(), FixedPoint<Sum>::largest()),
        lengths_(graph.order()) {}

  static constexpr double kBytesPerVertex = VertexHeap<Sum>::kBytesPerVertex + sizeof(Sum);

  void run(Vertex source, Row<T> row) {
    row.start(source);
    std::ranges::fill(lengths_, FixedPoint<Sum>::largest());
    lengths_[source] = {};
    heap_.offer(source, {});
    const bool is_large = outgrows_cache(graph_);
    while (!heap_.empty()) {
      const Vertex from = heap_.pop();
      if (is_large) prefetch_next(graph_, heap_, lengths_.data(), potentials_.data());
      const Sum start = lengths_[from];
      for (const auto [to, weight] : graph_.arcs(from)) {
        const Sum length = start + fixed_point_.exact(weight);
        if (length >= lengths_[to]) continue;
        if (is_large) graph_.prefetch_arcs(to);
        lengths_[to] = length;
        heap_.offer(to, length - potentials_[to]);
        row.distances[to] = join(row.distances[from], weight);
        row.predecessors[to] = from;
      }
    }
  }

  /// Whether the last run found a path to the arc's head that is surely shorter than its weight.
  /// The arc need not be of this graph.
  [[nodiscard]] bool undercuts(Arc<T> arc) const {
    if (lengths_[arc.to] == FixedPoint<Sum>::largest()) return false;
    const long double length = fixed_point_.rounded(lengths_[arc.to]);
    return length + std::abs(length) * std::numeric_limits<double>::epsilon() < arc.weight;
  }

  /// Whether an arc out of a vertex that the last run reached lies on a shortest path.
  [[nodiscard]] bool is_tight(Vertex from, Arc<T> arc) const {
    return lengths_[from] + fixed_point_.exact(arc.weight) == lengths_[arc.to];
  }

 private:
  const SparseGraph<T>& graph_;
  FixedPoint<Sum> fixed_point_;
  std::span<const Sum> potentials_;
  VertexHeap<Sum> heap_;
  std::vector<Sum> lengths_;
};

}  // namespace pivotry::paths
