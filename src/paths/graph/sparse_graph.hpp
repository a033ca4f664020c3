// A graph in compressed rows, for the searches.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "core/host_memory.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths {

template <class T>
struct Arc {
  Vertex to;
  T weight;
};

/// Each vertex's arcs are in the order of their heads, so nothing depends on the order of the
/// edges. Of parallel edges only the lightest is kept, and of self-loops only a negative one.
template <class T>
class SparseGraph {
 public:
  /// for_each_edge(take) calls take(from, to, weight) for each edge. It is called twice.
  template <class ForEachEdge>
  SparseGraph(Vertex n, const ForEachEdge& for_each_edge) : starts_(n + Index{1}, 0) {
    const bool were_in_order = group_by_tail(for_each_edge);
    if (!were_in_order) merge_parallel_arcs();
  }

  SparseGraph(Vertex n, std::span<const Edge<T>> edges)
      : SparseGraph(n, [edges](auto take) {
          for (const Edge<T>& edge : edges) take(edge.from, edge.to, edge.weight);
        }) {}

  [[nodiscard]] static double bytes(Index n, Index edges) {
    return static_cast<double>(n + 1) * sizeof(Index) + static_cast<double>(edges) * sizeof(Arc<T>);
  }

  [[nodiscard]] Vertex order() const { return static_cast<Vertex>(starts_.size() - 1); }
  /// Where each vertex's arcs start among all, and where the last end.
  [[nodiscard]] std::span<const Index> starts() const { return starts_; }
  [[nodiscard]] std::span<const Arc<T>> arcs() const { return arcs_; }
  [[nodiscard]] std::span<const Arc<T>> arcs(Vertex from) const {
    return {arcs_.data() + starts_[from], arcs_.data() + starts_[from + 1]};
  }

  /// A call that only prefetches has no effect that g++ can see, and is dropped unless inlined.
  [[gnu::always_inline]] void prefetch_start(Vertex from) const {
    __builtin_prefetch(&starts_[from]);
  }
  /// The first and the last, which for few arcs is all of them. It reads the row's start.
  [[gnu::always_inline]] void prefetch_arcs(Vertex from) const {
    __builtin_prefetch(arcs_.data() + starts_[from]);
    __builtin_prefetch(arcs_.data() + std::max<Index>(starts_[from + 1] - 1, 0));
  }

  /// The most arcs out of any vertex.
  [[nodiscard]] Index largest_degree() const {
    Index largest = 0;
    for (Vertex from = 0; from < order(); ++from)
      largest = std::max(largest, std::ssize(arcs(from)));
    return largest;
  }

  template <class Visit>
  void for_each_arc(Vertex from, Visit visit) const {
    for (const Arc<T>& arc : arcs(from)) visit(arc.to, arc.weight);
  }

  /// The weight of the arc between two vertices, or kNoPath.
  [[nodiscard]] T weight(Vertex from, Vertex to) const {
    // It stands as many places before `to` as heads are missing below that, so few in a dense row.
    const std::span<const Arc<T>> row = arcs(from);
    const auto last = row.begin() + std::min<Index>(std::ssize(row), to + 1);
    const auto first = row.begin() + std::max<Index>(0, to - (order() - std::ssize(row)));
    const auto arc = std::ranges::lower_bound(first, last, to, {}, &Arc<T>::to);
    return arc != last && arc->to == to ? arc->weight : kNoPath<T>;
  }

 private:
  // A counting sort that keeps the edges' order. While row v fills, starts_[v + 1] is its end.
  // Returns whether the edges came by tail and then by head, with no two alike.
  template <class ForEachEdge>
  bool group_by_tail(const ForEachEdge& for_each_edge) {
    const auto matters = [](Vertex from, Vertex to, T weight) {
      return weight < (from == to ? 0 : kNoPath<T>);
    };
    bool are_in_order = true;
    Index last = -1;
    for_each_edge([&](Vertex from, Vertex to, T weight) {
      const Index place = Index{from} << 32 | to;
      are_in_order &= std::exchange(last, place) < place;
      starts_[from + 1] += matters(from, to, weight) ? 1 : 0;
    });
    Index count = 0;
    for (Index& start : starts_) count += std::exchange(start, count);
    arcs_.reserve(count);
    core::ask_for_huge_pages(arcs_.data(), count * sizeof(Arc<T>));
    arcs_.resize(count);
    for_each_edge([&](Vertex from, Vertex to, T weight) {
      if (matters(from, to, weight)) arcs_[starts_[from + 1]++] = {to, weight};
    });
    return are_in_order;
  }

  void merge_parallel_arcs() {
    Index kept = 0;
    for (Vertex from = 0; from < order(); ++from) {
      const std::span row(arcs_.data() + starts_[from], arcs_.data() + starts_[from + 1]);
      if (!std::ranges::is_sorted(row, {}, &Arc<T>::to)) std::ranges::sort(row, {}, &Arc<T>::to);
      starts_[from] = kept;
      for (const Arc<T> arc : row) {
        if (kept == starts_[from] || arcs_[kept - 1].to != arc.to) arcs_[kept++] = arc;
        arcs_[kept - 1].weight = std::min(arcs_[kept - 1].weight, arc.weight);
      }
    }
    starts_.back() = kept;
    arcs_.resize(kept);
  }

  std::vector<Index> starts_;
  std::vector<Arc<T>> arcs_;
};

/// No path's weights have a greater sum of magnitudes, since it leaves each vertex at most once.
template <class T>
double longest_path_bound(const SparseGraph<T>& graph) {
  double bound = 0;
  for (Vertex from = 0; from < graph.order(); ++from) {
    double heaviest = 0;
    for (const Arc<T>& arc : graph.arcs(from))
      heaviest = std::max(heaviest, std::abs(static_cast<double>(arc.weight)));
    bound += heaviest;
  }
  return bound;
}

/// Whether T adds the weights of any two paths with no rounding.
template <class T>
bool sums_are_exact(const SparseGraph<T>& graph) {
  if constexpr (std::is_integral_v<T>) {
    return true;
  } else {
    const auto is_whole = [](const Arc<T>& arc) { return arc.weight == std::trunc(arc.weight); };
    return std::ranges::all_of(graph.arcs(), is_whole) &&
           2 * longest_path_bound(graph) < std::ldexp(1.0, std::numeric_limits<T>::digits);
  }
}

/// Marks with 1 a set of vertices that no arc joins, each with at most `most_arcs` arcs out of it.
/// The choice is greedy, and those with the fewest arcs come first.
template <class T>
std::vector<std::uint8_t> independent_set(const SparseGraph<T>& graph, Index most_arcs) {
  const auto degree = [&](Vertex vertex) { return std::ssize(graph.arcs(vertex)); };
  // A counting sort of the vertices that have few enough arcs.
  std::vector<Vertex> places(most_arcs + 2, 0);
  for (Vertex vertex = 0; vertex < graph.order(); ++vertex) {
    if (degree(vertex) <= most_arcs) ++places[degree(vertex) + 1];
  }
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Vertex> by_degree(places.back());
  for (Vertex vertex = 0; vertex < graph.order(); ++vertex) {
    if (degree(vertex) <= most_arcs) by_degree[places[degree(vertex)]++] = vertex;
  }

  std::vector<std::uint8_t> chosen(graph.order(), 0);
  std::vector<std::uint8_t> follows_chosen(graph.order(), 0);
  const auto leads_to_chosen = [&](const Arc<T>& arc) { return chosen[arc.to] != 0; };
  for (const Vertex vertex : by_degree) {
    if (follows_chosen[vertex] != 0) continue;
    if (std::ranges::any_of(graph.arcs(vertex), leads_to_chosen)) continue;
    chosen[vertex] = 1;
    for (const Arc<T>& arc : graph.arcs(vertex)) follows_chosen[arc.to] = 1;
  }
  return chosen;
}

}  // namespace pivotry::paths
