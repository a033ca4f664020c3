// The proof of an answer that is given as graphs, in the type that suits both it and the weights.
#include <algorithm>

#include "core/placement.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry {
namespace {

WeightType type_of_proof(const Weights& weights, const Weights& distances) {
  if (is_integer(weights.type()) && is_integer(distances.type()) &&
      distances.places == weights.places) {
    return std::max(weights.type(), distances.type());
  }
  const bool is_single = weights.type() == WeightType::f32 || distances.type() == WeightType::f32;
  return is_single ? WeightType::f32 : WeightType::f64;
}

// Makes `pairs` a whole matrix of T, as it mostly is already.
template <Weight T>
MatrixView<const T> as_matrix(Graph& pairs, const HostBudget& budget) {
  if (!pairs.layout || !std::holds_alternative<std::vector<T>>(pairs.weights.values)) {
    const auto n = static_cast<double>(pairs.vertices());
    budget.require("converting the answer", n * n * sizeof(T));
    const int places = std::is_integral_v<T> ? pairs.weights.places : 0;
    pairs = {pairs.labels, {matrix_of<T>(pairs), places}, pairs.matrix_layout()};
  }
  return matrix_in_place<T>(pairs);
}

}  // namespace

GraphPathCheck check_paths(Context& context, const Graph& graph, Graph distances,
                           std::optional<Graph> predecessors, const Progress& progress) {
  const HostBudget& budget = core::Placement::state_of(context).options.host_budget;
  std::optional<MatrixView<const Vertex>> vertices;
  if (predecessors) vertices = as_matrix<Vertex>(*predecessors, budget);
  const auto prove = [&]<class T>(const std::vector<T>&) {
    const MatrixView<const T> claimed = as_matrix<T>(distances, budget);
    budget.require("listing the edges", static_cast<double>(count_edges(graph)) * sizeof(Edge<T>));
    return check_paths<T>(context, edges_of<T>(graph), claimed, vertices, progress);
  };
  const WeightType type = type_of_proof(graph.weights, distances.weights);
  return {std::visit(prove, empty_weights(type).values), type};
}

}  // namespace pivotry
