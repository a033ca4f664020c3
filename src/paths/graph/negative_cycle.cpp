#include "paths/graph/negative_cycle.hpp"

#include <algorithm>

#include "paths/graph/min_plus.hpp"

namespace pivotry::paths {
namespace {

template <class T>
struct DenseGraph {
  core::Block<const T> weights;

  [[nodiscard]] Vertex order() const { return static_cast<Vertex>(weights.rows); }

  template <class Visit>
  void for_each_arc(Vertex from, Visit visit) const {
    const T* const row = &weights(from, 0);
    for (Vertex to = 0; to < order(); ++to) {
      if (row[to] != kNoPath<T>) visit(to, row[to]);
    }
  }
};

}  // namespace

template <class T>
std::vector<Vertex> find_negative_cycle(core::Operand<const T> weights, const Progress& progress) {
  // The transpose is the graph with every edge reversed, so memory is read in order either way.
  const DenseGraph<T> graph{weights.stored};
  std::vector<Vertex> cycle = with_exact_sums<T>(
      graph, [&](auto fixed_point) { return find_potentials(graph, fixed_point, progress).cycle; });
  if (weights.transposed) std::ranges::reverse(cycle);
  return cycle;
}

template <class T>
Potentials<long double> find_rounded_potentials(const SparseGraph<T>& graph,
                                                const Progress& progress) {
  return with_exact_sums<T>(graph, [&](auto fixed_point) {
    auto exact = find_potentials(graph, fixed_point, progress);
    Potentials<long double> rounded{.cycle = std::move(exact.cycle)};
    for (const auto& value : exact.values) rounded.values.push_back(fixed_point.rounded(value));
    return rounded;
  });
}

#define PIVOTRY_INSTANTIATE(T)                                                               \
  template std::vector<Vertex> find_negative_cycle(core::Operand<const T>, const Progress&); \
  template Potentials<long double> find_rounded_potentials(const SparseGraph<T>&, const Progress&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths
