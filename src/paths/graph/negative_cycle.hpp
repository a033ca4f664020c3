// The search for a negative cycle, on the host.
#pragma once

#include <vector>

#include "core/operand.hpp"
#include "paths/graph/potentials.hpp"
#include "paths/graph/sparse_graph.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// A cycle whose weights' exact sum is negative, ending with its first vertex again, or nothing.
/// The weights are in host memory.
template <class T>
std::vector<Vertex> find_negative_cycle(core::Operand<const T> weights, const Progress& progress);

/// find_potentials() with exact sums, which are rounded at the end.
template <class T>
Potentials<long double> find_rounded_potentials(const SparseGraph<T>& graph,
                                                const Progress& progress);

}  // namespace pivotry::paths
