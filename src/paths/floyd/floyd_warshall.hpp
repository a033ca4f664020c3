// Floyd-Warshall with its tuning exposed, for tests and benchmarks.
//
// Floyd, "Algorithm 97: Shortest path", 1962.
#pragma once

#include "paths/floyd/steps.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// What to record, and where.
struct Recording {
  Record record = Record::nothing;
  MatrixView<Vertex> vertices = {nullptr, 0, 0};
};

template <class T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances, const Recording& recording,
                          const PathOptions& options, const Tuning& tuning);

}  // namespace pivotry::paths
