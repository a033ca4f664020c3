// Some entries of dijkstra's answer, in time and memory for their rows alone.
#pragma once

#include <optional>
#include <span>

#include "paths/graph/pairs.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths {

/// The tables are in host memory. The edges and the pairs must be valid. The check proves one
/// search. A limit is as in ShortestPathOptions.
template <Weight T>
PathResult search_from(Context& context, std::span<const Edge<T>> edges, const Pairs& pairs,
                       const PathTables<T>& tables, const PathOptions& options,
                       std::optional<double> limit = {});

}  // namespace pivotry::paths
