// Whether rounding has spoiled a row of Floyd-Warshall's answer.
//
// Rounding is monotonic, so no distance exceeds some rounded sum along a shortest path. But a lap
// round a light cycle can leave it too low: 0.3 + 1e20 − 1e20 is 0. So a row stands if its
// predecessors form a tree, and each distance is its path's length but for that path's own
// rounding.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "paths/graph/long_sum.hpp"
#include "paths/graph/min_plus.hpp"
#include "paths/graph/sparse_graph.hpp"

namespace pivotry::paths {

/// Each thread keeps one, and reuses its memory. No two share a cache line.
template <class T>
class alignas(64) TreeProof {
  static constexpr Vertex kUnseen = -1;
  static constexpr Vertex kClimbed = -2;

  // From the source to a vertex, with the least and the greatest length on the way.
  struct Path {
    LongSum<T> length = 0;
    LongSum<T> lowest = 0;
    LongSum<T> highest = 0;
    Vertex edges = kUnseen;
  };

 public:
  TreeProof(const SparseGraph<T>& graph, MatrixView<const T> distances,
            MatrixView<const Vertex> predecessors)
      : graph_(graph), distances_(distances), predecessors_(predecessors), n_(graph.order()) {}

  static constexpr double kBytesPerVertex = sizeof(Path) + 2 * sizeof(Vertex);

  /// The diagonal must be zero.
  bool is_spoiled(Vertex source) {
    paths_.assign(n_, {});
    paths_[source].edges = 0;
    for (Vertex to = 0; to < n_; ++to) {
      const T distance = distances_(source, to);
      if (distance == kNoPath<T>) continue;
      if (distance >= kTooFar<T> || !measure(source, to) || !fits(distance, paths_[to]))
        return true;
    }
    return false;
  }

 private:
  // Each sum errs by at most ε/2 of the path's span. The distance may be that of another path,
  // which ties with this one and has more edges.
  [[nodiscard]] bool fits(T distance, const Path& path) const {
    constexpr Index kSumsPerEdge = 8;
    const auto sums = static_cast<LongSum<T>>(std::min<Index>(n_, kSumsPerEdge * path.edges));
    return std::abs(distance - path.length) <=
           sums * std::numeric_limits<T>::epsilon() * (path.highest - path.lowest);
  }

  // Climbs from `end` to a vertex that is measured, and adds the weights on the way back down.
  // Returns false if the chain loops or breaks.
  bool measure(Vertex source, Vertex end) {
    chain_.clear();
    Vertex from = end;
    while (paths_[from].edges == kUnseen) {
      paths_[from].edges = kClimbed;
      chain_.push_back(from);
      from = predecessors_(source, from);
      if (from < 0 || from >= n_) return false;
    }
    if (paths_[from].edges == kClimbed) return false;
    for (; !chain_.empty(); chain_.pop_back()) {
      const Vertex to = chain_.back();
      const T weight = graph_.weight(from, to);
      if (weight == kNoPath<T>) return false;
      const Path& before = paths_[from];
      const LongSum<T> length = before.length + weight;
      paths_[to] = {length, std::min(before.lowest, length), std::max(before.highest, length),
                    before.edges + 1};
      from = to;
    }
    return true;
  }

  const SparseGraph<T>& graph_;
  MatrixView<const T> distances_;
  MatrixView<const Vertex> predecessors_;
  Vertex n_;
  std::vector<Path> paths_;
  std::vector<Vertex> chain_;
};

}  // namespace pivotry::paths
