// Orders of elimination that fill in little. Each lists the vertices, and is the same every time.
#pragma once

#include <vector>

#include "ordering/graph.hpp"

namespace pivotry::ordering {

/// By SuiteSparse's AMD. Both throw MemoryError.
[[nodiscard]] std::vector<int> minimum_degree(const Graph& graph);
/// By METIS, which takes a few times as long, and one call at a time.
[[nodiscard]] std::vector<int> nested_dissection(const Graph& graph);

/// About what they take. The edges count at both ends.
[[nodiscard]] inline double minimum_degree_seconds(double vertices, double edges) {
  return 1.5e-6 * vertices + 1.5e-7 * edges;
}
[[nodiscard]] inline double nested_dissection_seconds(double vertices, double edges) {
  return 5e-6 * vertices + 4e-7 * edges;
}

}  // namespace pivotry::ordering
