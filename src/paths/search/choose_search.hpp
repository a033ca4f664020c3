// Which search a graph's weights allow.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/host_memory.hpp"
#include "paths/graph/potentials.hpp"
#include "paths/search/search.hpp"

namespace pivotry::paths {

struct Searched {
  /// ok, negative_cycle or out_of_range, with no check yet.
  PathResult result = {};
  /// No distance is below −depth.
  double depth = 0;
};

/// Calls fill(search), unless there is a negative cycle. It returns whether all was in range, and
/// may copy the search for each of `threads`.
template <class T, class Fill>
Searched with_reweighted_search(const core::Backend& backend, const SparseGraph<T>& graph,
                                int threads, const Progress& progress, Fill fill) {
  return with_exact_sums<T>(graph, [&]<class Sum>(FixedPoint<Sum> fixed_point) -> Searched {
    using Search = ReweightedSearch<T, Sum>;
    core::require_host_memory(
        backend, fmt::format("searching among {} vertices with negative weights", graph.order()),
        graph.order() * (kPotentialBytes + sizeof(Sum) + threads * Search::kBytesPerVertex));
    Potentials<Sum> potentials = find_potentials(graph, fixed_point, progress);
    if (!potentials.cycle.empty()) return {{Status::negative_cycle, std::move(potentials.cycle)}};
    const long double least = fixed_point.rounded(std::ranges::min(potentials.values));
    const bool in_range =
        least >= kTooLow<T> && fill(Search(graph, fixed_point, potentials.values));
    return {{in_range ? Status::ok : Status::out_of_range}, -static_cast<double>(least)};
  });
}

/// The same, but with the faster search if no weight is negative.
template <class T, class Fill>
Searched with_search(const core::Backend& backend, const SparseGraph<T>& graph, int threads,
                     const Progress& progress, Fill fill) {
  if (std::ranges::any_of(graph.arcs(), [](const Arc<T>& arc) { return arc.weight < 0; }))
    return with_reweighted_search(backend, graph, threads, progress, fill);
  return {{fill(PlainSearch<T>(graph)) ? Status::ok : Status::out_of_range}};
}

}  // namespace pivotry::paths
