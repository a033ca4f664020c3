// Exact conversions between the types of weight.
#pragma once

#include <cmath>

#include "pivotry/graph.hpp"

namespace pivotry::paths {

[[noreturn]] void reject_as_too_large_for_float(double weight);

/// An integer stays in its units as an integer, which must be wide enough, and is correctly rounded
/// to floating point. Throws InputError if a float cannot hold it.
template <Weight To, Weight From>
[[nodiscard]] To convert_weight(From weight, int places) {
  if (weight == kNoPath<From>) return kNoPath<To>;
  if constexpr (std::is_integral_v<From> && !std::is_integral_v<To>) {
    return round_decimal<To>(weight, places);
  } else {
    const auto converted = static_cast<To>(weight);
    if (std::isinf(converted)) reject_as_too_large_for_float(static_cast<double>(weight));
    return converted;
  }
}

/// Throws UsageError unless the weights fit the arcs or the matrix, and the arcs the vertices.
void require_valid(const Graph& graph);

/// Lowers each entry of a square matrix in host memory to the least weight of that pair's edges.
template <Weight T>
void lower_to_weights(const Graph& graph, MatrixView<T> least);

}  // namespace pivotry::paths
