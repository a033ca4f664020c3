// Which search a graph's weights allow.
#pragma once

#include <algorithm>
#include <utility>

#include "paths/graph/potentials.hpp"
#include "paths/search/search.hpp"

namespace pivotry::paths {

struct Searched {
  /// ok, negative_cycle or out_of_range, with no check yet.
  PathResult result = {};
  /// No distance is below −depth.
  double depth = 0;
};

/// Calls fill(search), unless there is a negative cycle. It returns whether all was in range.
template <class T, class Fill>
Searched with_search(const SparseGraph<T>& graph, const Progress& progress, Fill fill) {
  const auto status = [](bool in_range) { return in_range ? Status::ok : Status::out_of_range; };
  if (std::ranges::none_of(graph.arcs(), [](const Arc<T>& arc) { return arc.weight < 0; })) {
    return {{status(fill(PlainSearch<T>(graph)))}};
  }
  Potentials<T> potentials = find_potentials<T>(graph, progress);
  if (!potentials.cycle.empty()) return {{Status::negative_cycle, std::move(potentials.cycle)}};
  const LongSum<T> least = std::ranges::min(potentials.values);
  const bool in_range = least >= kTooLow<T> && fill(ReweightedSearch<T>(graph, potentials.values));
  return {{status(in_range)}, -static_cast<double>(least)};
}

}  // namespace pivotry::paths
