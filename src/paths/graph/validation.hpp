// Validation of the caller's weights, edges and matrices.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <span>
#include <string_view>

#include "core/staging.hpp"
#include "paths/graph/min_plus.hpp"

namespace pivotry::paths {

inline constexpr std::string_view kPredecessorsName = "the matrix of predecessors";

/// Throws InputError for a weight that is NaN or −∞.
template <class T>
void require_weight(Index from, Index to, T weight) {
  if (weight >= kTooLow<T>) return;
  throw InputError(fmt::format("the weight from vertex {} to vertex {}, counted from 0, is {}",
                               from, to, weight < 0 ? "minus infinity" : "NaN"));
}

/// Throws UsageError unless `vertices`, which messages call `name`, have the distances' shape.
template <class T>
void require_same_shape(MatrixView<const Vertex> vertices, std::string_view name,
                        MatrixView<const T> distances) {
  if (vertices.rows() == distances.rows() && vertices.columns() == distances.columns()) return;
  throw UsageError(fmt::format("{} is {}, but the distances are {}", name, core::shape_of(vertices),
                               core::shape_of(distances)));
}

/// Throws UsageError unless the view is a matrix in host memory.
template <class T>
void require_on_host(MatrixView<const T> view, std::string_view name) {
  if (view.memory() != Memory::host) {
    throw UsageError(fmt::format("{} must be in host memory", name));
  }
  core::require_valid_shape(view, name);
}

/// The same for a square one. Returns its order.
template <class T>
Vertex require_square_on_host(MatrixView<const T> view, std::string_view name) {
  require_on_host(view, name);
  if (view.rows() != view.columns()) {
    throw UsageError(fmt::format("{} must be square, but it is {}", name, core::shape_of(view)));
  }
  return static_cast<Vertex>(view.rows());  // It is no more than the stride, which is an int.
}

/// Throws UsageError for a bad vertex, and InputError for a weight that is NaN or −∞.
template <class T>
void require_edges(std::span<const Edge<T>> edges, Index n) {
  for (Index place = 0; const auto& [from, to, weight] : edges) {
    if (from < 0 || from >= n || to < 0 || to >= n) {
      throw UsageError(
          fmt::format("edge {} goes from vertex {} to vertex {}, counted from 0, but there are {} "
                      "vertices",
                      place, from, to, n));
    }
    require_weight(from, to, weight);
    ++place;
  }
}

/// Throws UsageError for a bad view or vertex, and InputError for a weight that is NaN or −∞.
/// Returns the number of vertices.
template <class T>
Vertex require_graph(std::span<const Edge<T>> edges, MatrixView<const T> distances,
                     const std::optional<MatrixView<const Vertex>>& predecessors) {
  const Vertex n = require_square_on_host(distances, "the matrix of distances");
  if (predecessors) {
    require_square_on_host(*predecessors, kPredecessorsName);
    require_same_shape(*predecessors, kPredecessorsName, distances);
  }
  require_edges(edges, n);
  return n;
}

}  // namespace pivotry::paths
