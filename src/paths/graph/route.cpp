// One path, read backward from a row of predecessors.
#include <algorithm>

#include "paths/graph/validation.hpp"

namespace pivotry {

std::vector<Vertex> route(MatrixView<const Vertex> predecessors, Vertex from, Vertex to) {
  const bool is_one_row = predecessors.rows() == 1;
  paths::require_on_host(predecessors, paths::kPredecessorsName);
  if (!is_one_row && predecessors.rows() != predecessors.columns()) {
    throw UsageError(fmt::format("{} must be square or one row, but it is {}",
                                 paths::kPredecessorsName, core::shape_of(predecessors)));
  }
  const Index n = predecessors.columns();
  const Index row = is_one_row ? 0 : from;
  const auto exists = [n](Vertex vertex) { return vertex >= 0 && vertex < n; };
  for (const Vertex end : {from, to}) {
    if (exists(end)) continue;
    throw UsageError(fmt::format("there is no vertex {} among {} vertices counted from 0", end, n));
  }
  if (from != to && predecessors(row, to) == kNoVertex) return {};

  const auto broken = [&](std::string_view cause) {
    return InputError(fmt::format(
        "the predecessors do not lead from vertex {} back to vertex {}, counted from 0: {}", to,
        from, cause));
  };
  std::vector<Vertex> vertices{to};
  while (vertices.back() != from) {
    if (std::ssize(vertices) == n) throw broken("they go round a loop");
    const Vertex previous = predecessors(row, vertices.back());
    if (!exists(previous)) {
      throw broken(fmt::format("that of vertex {} is {}", vertices.back(), previous));
    }
    vertices.push_back(previous);
  }
  std::ranges::reverse(vertices);
  return vertices;
}

}  // namespace pivotry
