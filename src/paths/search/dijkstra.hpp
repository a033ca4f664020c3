// Some rows of dijkstra's answer, in time and memory for those alone.
#pragma once

#include <optional>
#include <span>

#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// The matrices are row-major in host memory, with a row for each source and a column for each
/// vertex. The edges and the sources must be valid. The check proves one source's row.
template <Weight T>
PathResult search_from(Context& context, std::span<const Edge<T>> edges,
                       std::span<const Vertex> sources, MatrixView<T> distances,
                       std::optional<MatrixView<Vertex>> predecessors, const PathOptions& options);

}  // namespace pivotry::paths
