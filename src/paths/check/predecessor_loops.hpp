// In floating point, the plain loop's predecessors can go round a cycle of weight near zero, since
// a lap may round to a shorter distance. The distances are still right to rounding.
#pragma once

#include <optional>
#include <utility>

#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// The first row and vertex whose chain of predecessors never ends, in a step for each entry. The
/// matrix is in host memory, and every entry is a vertex or kNoVertex.
[[nodiscard]] std::optional<std::pair<Vertex, Vertex>> find_predecessor_loop(
    MatrixView<const Vertex> predecessors, int threads = 1);

}  // namespace pivotry::paths
