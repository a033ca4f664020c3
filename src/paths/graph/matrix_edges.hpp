// The edges of a square matrix of weights in host memory.
#pragma once

#include <algorithm>

#include "core/staging.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// Calls take(from, to, weight) in the order of memory.
template <class T, class Take>
void for_each_edge(MatrixView<const T> weights, Take take) {
  const core::Operand<const T> matrix = core::operand_of(weights);
  for (Vertex line = 0; line < weights.rows(); ++line) {
    for (Vertex place = 0; place < weights.rows(); ++place) {
      const T weight = matrix.stored(line, place);
      if (weight != kNoPath<T>)
        take(matrix.transposed ? place : line, matrix.transposed ? line : place, weight);
    }
  }
}

template <class T>
Index count_edges(MatrixView<const T> weights) {
  const core::Block<const T> lines = core::operand_of(weights).stored;
  Index missing = 0;
  for (Index line = 0; line < lines.rows; ++line)
    missing += std::count(&lines(line, 0), &lines(line, 0) + lines.columns, kNoPath<T>);
  return lines.rows * lines.columns - missing;
}

}  // namespace pivotry::paths
