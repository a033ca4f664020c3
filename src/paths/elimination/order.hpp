// The order in which a graph's vertices are eliminated, and which of them are left as its dense
// core. Both follow from the edges' ends alone, so they are the same on every device.
#pragma once

#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/backend.hpp"
#include "core/cost_model.hpp"
#include "ordering/graph.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths::elimination {

/// The steps before the core are a postorder of their elimination forest.
struct Order {
  [[nodiscard]] Vertex size() const { return static_cast<Vertex>(vertices.size()); }
  [[nodiscard]] Vertex first_core() const { return static_cast<Vertex>(parents.size()); }
  [[nodiscard]] Vertex core_size() const { return size() - first_core(); }

  /// The vertex of each step, and the step of each vertex.
  std::vector<Vertex> vertices = {};
  std::vector<Vertex> steps = {};
  /// For each step before the core: the first of the later steps that it is joined to by then, or
  /// kNoVertex, and how many they are.
  std::vector<Vertex> parents = {};
  std::vector<Vertex> degrees = {};
  /// For each step, the earlier ones before the core that an edge joins it to.
  ordering::Graph earlier = {};
  cost::Elimination work = {};
};

/// Throws UsageError if the ordering libraries cannot number so many edges' ends.
void require_orderable(const core::Backend& backend, Index vertices, Index edges);

/// Each vertex's neighbours in either direction, in no order and with repeats. An edge of infinite
/// weight counts, since new weights may open it.
template <class T>
ordering::Graph neighbours_of(Vertex n, std::span<const Edge<T>> edges) {
  ordering::Graph graph{.offsets = std::vector<int>(n + Index{1}, 0)};
  const auto for_each_end = [&](auto take) {
    for (const Edge<T>& edge : edges) {
      if (edge.from == edge.to) continue;
      take(edge.from, edge.to);
      take(edge.to, edge.from);
    }
  };
  for_each_end([&](Vertex end, Vertex /*other*/) { ++graph.offsets[end]; });
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  graph.neighbours.resize(graph.offsets.back());
  for_each_end([&](Vertex end, Vertex other) { graph.neighbours[--graph.offsets[end]] = other; });
  return graph;
}

/// Nothing, if a first look says that ordering would take more than `most_seconds`.
[[nodiscard]] std::optional<Order> find_order(const ordering::Graph& neighbours,
                                              double most_seconds, const Progress& progress);

}  // namespace pivotry::paths::elimination
