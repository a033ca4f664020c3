// The check of a row's predecessors, where its distances are not the sums along them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "paths/check/samples.hpp"

namespace pivotry::paths {

/// A vertex whose chain of predecessors is no path from the source that agrees() with its distance,
/// or kNoVertex.
template <class T>
Vertex wrong_route(std::span<const Edge<T>> edges, Vertex source, std::span<const T> distances,
                   std::span<const Vertex> predecessors, double depth) {
  const auto n = static_cast<Vertex>(distances.size());
  // A vertex has the weight of its last edge until it is measured, and then its route's length.
  std::vector<Wide<T>> lengths(n, kNoPath<Wide<T>>);
  for (const auto& [from, to, weight] : edges) {
    if (predecessors[to] == from) lengths[to] = std::min(lengths[to], widened(weight));
  }
  if (predecessors[source] != kNoVertex) return source;
  std::vector<std::uint8_t> is_measured(n, 0);
  is_measured[source] = 1;
  lengths[source] = 0;
  std::vector<Vertex> chain;
  for (Vertex end = 0; end < n; ++end) {
    if (distances[end] == kNoPath<T> && predecessors[end] == kNoVertex) continue;
    for (Vertex vertex = end; is_measured[vertex] == 0; vertex = predecessors[vertex]) {
      if (lengths[vertex] == kNoPath<Wide<T>> || std::ssize(chain) == n) return end;
      chain.push_back(vertex);
    }
    for (; !chain.empty(); chain.pop_back()) {
      const Vertex vertex = chain.back();
      lengths[vertex] = join(lengths[predecessors[vertex]], lengths[vertex]);
      is_measured[vertex] = 1;
      if (!agrees(distances[vertex], lengths[vertex], 2 * Index{n}, depth)) return vertex;
    }
  }
  return kNoVertex;
}

}  // namespace pivotry::paths
