// SciPy's shortest paths, timed by scipy_peer.py in a process of its own.
#pragma once

#include <span>
#include <string>

#include "pivotry/paths.hpp"

namespace pivotry::bench {

struct SciPyRun {
  double milliseconds = 0;
  double distance_sum = 0;  ///< Of the finite distances.
};

/// Runs `method` of scipy.sparse.csgraph once. Throws, saying why, if SciPy is missing or fails.
SciPyRun run_scipy(const std::string& method, Index vertices, std::span<const Edge<double>> edges,
                   bool predecessors);

}  // namespace pivotry::bench
