// A graph with one type of weight, in whichever form its caller has.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// Floyd-Warshall takes a matrix, and the other methods a list of edges. Only the one in use is
/// made.
template <class T>
struct GraphForms {
  Index vertices = 0;
  /// Whether counting or listing the edges takes a pass over a matrix.
  bool is_dense = false;
  std::function<Index()> count_edges = {};
  /// The caller's own list, or else how to make one.
  std::span<const Edge<T>> edges = {};
  std::function<std::vector<Edge<T>>()> list_edges = {};
  /// The caller's own matrix, which may be overwritten, and how to fill another with the weights.
  std::optional<MatrixView<T>> matrix = {};
  std::function<void(MatrixView<T>)> fill = {};
};

/// They borrow their arguments. Matrices in device memory are the context's.
template <class T>
[[nodiscard]] GraphForms<T> forms_of(Context& context, MatrixView<T> weights);
template <class T>
[[nodiscard]] GraphForms<T> forms_of(Context& context, Index vertices,
                                     std::span<const Edge<T>> edges);

}  // namespace pivotry::paths
