#include "paths/check/predecessor_loops.hpp"

#include <algorithm>
#include <vector>

#include "paths/graph/for_each_row.hpp"

namespace pivotry::paths {

std::optional<std::pair<Vertex, Vertex>> find_predecessor_loop(
    MatrixView<const Vertex> predecessors, int threads) {
  const Index n = predecessors.columns();
  std::vector<Vertex> looping(predecessors.rows(), kNoVertex);
  // The vertex whose chain first came by. A chain that meets an earlier one ends as that one did.
  std::vector<std::vector<Vertex>> walkers(threads);
  const bool is_sound = for_each_row(threads, predecessors.rows(), {}, [&](int thread, Index row) {
    std::vector<Vertex>& walker = walkers[thread];
    walker.assign(n, kNoVertex);
    for (Vertex to = 0; to < n && looping[row] == kNoVertex; ++to) {
      Vertex at = to;
      for (; at != kNoVertex && walker[at] == kNoVertex; at = predecessors(row, at))
        walker[at] = to;
      if (at != kNoVertex && walker[at] == to) looping[row] = to;
    }
    return looping[row] == kNoVertex;
  });
  if (is_sound) return std::nullopt;
  const auto first = std::ranges::find_if(looping, [](Vertex to) { return to != kNoVertex; });
  return std::pair(static_cast<Vertex>(first - looping.begin()), *first);
}

}  // namespace pivotry::paths
