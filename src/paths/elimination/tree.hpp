// Predecessors for a row of distances whose order does not give them: where an edge of a shortest
// path is zero or negative, or so short that it is lost to rounding.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <tuple>
#include <vector>

#include "paths/graph/min_plus.hpp"
#include "paths/graph/sparse_graph.hpp"

namespace pivotry::paths::elimination {

/// A tree grows from the source by tight arcs, so no chain can loop. Where rounding leaves none, it
/// takes the arc with the least slack, as Prim's algorithm would.
template <class T>
class TreeGrower {
 public:
  TreeGrower(const SparseGraph<T>& graph, std::span<const T> distances,
             std::span<Vertex> predecessors)
      : graph_(graph), distances_(distances), predecessors_(predecessors) {}

  void grow(Vertex source) {
    std::ranges::fill(predecessors_, kNoVertex);
    reached_.reserve(graph_.order());
    take(source, source);
    for (std::size_t next = 0; next < reached_.size() || takes_slack_arc(); ++next) {
      for (const Vertex from = reached_[next]; const Arc<T>& arc : graph_.arcs(from)) {
        if (predecessors_[arc.to] == kNoVertex) consider(from, arc);
      }
    }
    predecessors_[source] = kNoVertex;
  }

 private:
  using Slack = std::tuple<T, Vertex, Vertex>;  // With the arc's head and tail.

  void take(Vertex from, Vertex to) {
    predecessors_[to] = from;
    reached_.push_back(to);
  }

  void consider(Vertex from, const Arc<T>& arc) {
    const T length = join(distances_[from], arc.weight);
    const T distance = distances_[arc.to];
    if constexpr (std::is_integral_v<T>) {
      if (length == distance) take(from, arc.to);
    } else if (length - distance <= 2 * std::numeric_limits<T>::epsilon() * std::abs(distance)) {
      take(from, arc.to);
    } else {
      unsorted_.emplace_back(length - distance, arc.to, from);
    }
  }

  bool takes_slack_arc() {
    for (const Slack& slack : unsorted_) {
      if (predecessors_[std::get<1>(slack)] != kNoVertex) continue;
      heap_.push_back(slack);
      std::ranges::push_heap(heap_, std::greater());
    }
    unsorted_.clear();
    while (!heap_.empty()) {
      const auto [slack, to, from] = heap_.front();
      std::ranges::pop_heap(heap_, std::greater());
      heap_.pop_back();
      if (predecessors_[to] != kNoVertex) continue;
      take(from, to);
      return true;
    }
    return false;
  }

  const SparseGraph<T>& graph_;
  std::span<const T> distances_;
  std::span<Vertex> predecessors_;
  std::vector<Vertex> reached_;
  std::vector<Slack> unsorted_;
  std::vector<Slack> heap_;
};

}  // namespace pivotry::paths::elimination
