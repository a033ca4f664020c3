// The driver for one type of weight, over a graph in whichever form its caller has.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/placement.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths {

/// The search takes a list of edges and Floyd-Warshall a matrix. Only the one in use is made.
template <class T>
struct GraphForms {
  Index vertices = 0;
  std::function<Index()> count_edges = {};
  /// The caller's own list, or else how to make one.
  std::span<const Edge<T>> edges = {};
  std::function<std::vector<Edge<T>>()> list_edges = {};
  /// The caller's own matrix, which may be overwritten, and how to fill another with the weights.
  std::optional<MatrixView<T>> matrix = {};
  std::function<void(MatrixView<T>)> fill = {};
};

template <class T>
[[nodiscard]] GraphForms<T> forms_of(Context& context, MatrixView<T> weights);

/// The result's notes stay in `placement`, which is the context's.
template <class T>
ShortestPathResult drive(Context& context, core::Placement& placement, const GraphForms<T>& graph,
                         const PathTables<T>& tables, const ShortestPathOptions& options);

}  // namespace pivotry::paths
