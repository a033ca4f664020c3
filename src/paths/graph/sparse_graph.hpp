// A graph in compressed rows, for the searches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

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
  SparseGraph(Vertex n, std::span<const Edge<T>> edges) : starts_(n + Index{1}, 0) {
    group_by_tail(edges);
    merge_parallel_arcs();
  }

  [[nodiscard]] static double bytes(Index n, Index edges) {
    return static_cast<double>(n + 1) * sizeof(Index) + static_cast<double>(edges) * sizeof(Arc<T>);
  }

  [[nodiscard]] Vertex order() const { return static_cast<Vertex>(starts_.size() - 1); }
  [[nodiscard]] std::span<const Arc<T>> arcs() const { return arcs_; }
  [[nodiscard]] std::span<const Arc<T>> arcs(Vertex from) const {
    return {arcs_.data() + starts_[from], arcs_.data() + starts_[from + 1]};
  }

  template <class Visit>
  void for_each_arc(Vertex from, Visit visit) const {
    for (const Arc<T>& arc : arcs(from)) visit(arc.to, arc.weight);
  }

 private:
  // A counting sort, which fills each row from its end.
  void group_by_tail(std::span<const Edge<T>> edges) {
    const auto matters = [](const Edge<T>& edge) {
      return edge.weight < (edge.from == edge.to ? 0 : kNoPath<T>);
    };
    for (const Edge<T>& edge : edges) starts_[edge.from] += matters(edge) ? 1 : 0;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    arcs_.resize(starts_.back());
    for (const Edge<T>& edge : edges) {
      if (matters(edge)) arcs_[--starts_[edge.from]] = {edge.to, edge.weight};
    }
  }

  void merge_parallel_arcs() {
    Index kept = 0;
    for (Vertex from = 0; from < order(); ++from) {
      const std::span row(arcs_.data() + starts_[from], arcs_.data() + starts_[from + 1]);
      std::ranges::sort(row, {}, &Arc<T>::to);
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

/// Marks with 1 a set of vertices that no arc joins, each with at most `most_arcs` arcs out of it.
/// The choice is greedy, and those with the fewest arcs come first.
template <class T>
std::vector<std::uint8_t> independent_set(const SparseGraph<T>& graph, Index most_arcs) {
  const auto degree = [&](Vertex vertex) { return std::ssize(graph.arcs(vertex)); };
  std::vector<Vertex> by_degree(graph.order());
  std::iota(by_degree.begin(), by_degree.end(), 0);
  std::ranges::stable_sort(by_degree, {}, degree);

  std::vector<std::uint8_t> chosen(graph.order(), 0);
  std::vector<std::uint8_t> follows_chosen(graph.order(), 0);
  const auto leads_to_chosen = [&](const Arc<T>& arc) { return chosen[arc.to] != 0; };
  for (const Vertex vertex : by_degree) {
    if (degree(vertex) > most_arcs) break;
    if (follows_chosen[vertex] != 0) continue;
    if (std::ranges::any_of(graph.arcs(vertex), leads_to_chosen)) continue;
    chosen[vertex] = 1;
    for (const Arc<T>& arc : graph.arcs(vertex)) follows_chosen[arc.to] = 1;
  }
  return chosen;
}

}  // namespace pivotry::paths
