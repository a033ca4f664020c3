#include "pivotry/graph.hpp"

#include <algorithm>
#include <utility>

#include "paths/graph/min_plus.hpp"
#include "paths/graph/validation.hpp"
#include "paths/graph/weights.hpp"

namespace pivotry {
namespace {

// Calls take(from, to, weight) for each edge, with its weight as a T.
template <class T, class Take>
void for_each_edge(const Graph& graph, const Take& take) {
  paths::require_valid(graph);
  const auto n = static_cast<Vertex>(graph.vertices());
  const auto give = [&]<class Stored>(Arc arc, Stored stored) {
    if (stored == kNoPath<Stored>) return;
    paths::require_weight(arc.from, arc.to, stored);
    const T weight = paths::convert_weight<T>(stored, graph.weights.places);
    take(arc.from, arc.to, weight);
    if (graph.is_undirected) take(arc.to, arc.from, weight);
  };
  std::visit(
      [&](const auto& values) {
        auto weight = values.begin();
        for (const Arc arc : graph.arcs) give(arc, *weight++);
        if (!graph.layout) return;
        const bool by_rows = graph.layout == Layout::row_major;
        for (Vertex line = 0; line < n; ++line) {
          for (Vertex place = 0; place < n; ++place) {
            give(by_rows ? Arc{line, place} : Arc{place, line}, *weight++);
          }
        }
      },
      graph.weights.values);
}

}  // namespace

void paths::require_valid(const Graph& graph) {
  const Index n = graph.vertices();
  const auto needed = static_cast<std::size_t>(graph.layout ? n * n : 0);
  if (graph.weights.size() != needed + graph.arcs.size() || (graph.layout && !graph.arcs.empty())) {
    throw UsageError("a graph needs a weight for each arc, or else a whole matrix and no arcs");
  }
  for (const auto [from, to] : graph.arcs) {
    if (std::min(from, to) >= 0 && std::max(from, to) < n) continue;
    throw UsageError(fmt::format(
        "an arc goes from vertex {} to vertex {}, counted from 0, but there are {} labels", from,
        to, n));
  }
}

Index count_edges(const Graph& graph) {
  const Index listed = std::visit(
      []<class T>(const std::vector<T>& values) {
        return std::ssize(values) - std::ranges::count(values, kNoPath<T>);
      },
      graph.weights.values);
  return graph.is_undirected ? 2 * listed : listed;
}

template <Weight T>
std::vector<Edge<T>> edges_of(const Graph& graph) {
  std::vector<Edge<T>> edges;
  edges.reserve(count_edges(graph));
  for_each_edge<T>(graph,
                   [&](Vertex from, Vertex to, T weight) { edges.push_back({from, to, weight}); });
  return edges;
}

template <Weight T>
void paths::lower_to_weights(const Graph& graph, MatrixView<T> least) {
  for_each_edge<T>(graph, [&](Vertex from, Vertex to, T weight) {
    least(from, to) = std::min(least(from, to), weight);
  });
}

template <Weight T>
std::vector<T> matrix_of(const Graph& graph) {
  const Index n = graph.vertices();
  std::vector<T> matrix(n * n, kNoPath<T>);
  paths::lower_to_weights<T>(graph, {matrix.data(), n, n, graph.matrix_layout()});
  return matrix;
}

template <Weight T>
MatrixView<T> matrix_in_place(Graph& graph) {
  paths::require_valid(graph);
  const MatrixView<T> matrix(std::get<std::vector<T>>(graph.weights.values).data(),
                             graph.vertices(), graph.vertices(), graph.matrix_layout());
  if (!graph.is_undirected) return matrix;
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      paths::require_weight(i, j, matrix(i, j));
      paths::require_weight(j, i, matrix(j, i));
      matrix(i, j) = matrix(j, i) = std::min(matrix(i, j), matrix(j, i));
    }
  }
  return matrix;
}

#define PIVOTRY_INSTANTIATE(T)                                        \
  template std::vector<Edge<T>> edges_of<T>(const Graph&);            \
  template std::vector<T> matrix_of<T>(const Graph&);                 \
  template void paths::lower_to_weights(const Graph&, MatrixView<T>); \
  template MatrixView<T> matrix_in_place<T>(Graph&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)
#undef PIVOTRY_INSTANTIATE

}  // namespace pivotry
