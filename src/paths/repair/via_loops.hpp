// In floating point, the plain loop's vias can go round a cycle of weight near zero, since a lap
// may round to a shorter distance.
#pragma once

#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// Whether splitting some path at its via, and its parts at theirs, never ends. The matrix is
/// square, in host memory, and every entry is a vertex or kNoVertex. It takes a step for each.
[[nodiscard]] bool via_loops(MatrixView<const Vertex> via);

}  // namespace pivotry::paths
