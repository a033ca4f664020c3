// Mending, by searches on the host, the rows of Floyd-Warshall's answer that rounding has spoiled.
// Every other row keeps its bits.
//
// Only negative weights can spoil a row. Without them nothing cancels, and predecessors cannot
// loop. Rounding is monotonic, so d(i, p) ≤ d(i, j) holds throughout for the predecessor p of j.
// Round a loop the distances would thus be equal, and last lowered by one pivot k, so row k would
// have had that loop before.
#pragma once

#include <functional>

#include "paths/floyd/floyd_warshall.hpp"

namespace pivotry::paths {

/// Runs the plain loop on the distances. Returns false if it stopped at a sum below kTooLow.
using PlainLoop = std::function<bool(const Recording&, const Progress&)>;

/// The whole job, with its check, for a graph with negative weights and no negative cycle. It keeps
/// the edges on the host meanwhile. The matrices are in the back end's memory, and T is float or
/// double. Call it inside Backend::run().
template <class T>
PathResult solve_and_repair(core::Backend& backend, MatrixView<T> distances,
                            const Recording& recording, const PlainLoop& plain_loop,
                            const PathOptions& options);

}  // namespace pivotry::paths
