#include "paths/graph/forms.hpp"

#include <algorithm>

#include "paths/graph/matrices.hpp"
#include "paths/graph/matrix_edges.hpp"
#include "paths/graph/min_plus.hpp"
#include "paths/graph/on_host.hpp"

namespace pivotry::paths {
namespace {

template <class T>
std::vector<Edge<T>> edges_on_host(MatrixView<const T> weights) {
  std::vector<Edge<T>> edges;
  edges.reserve(count_edges<T>(weights));
  for_each_edge<T>(weights,
                   [&](Vertex from, Vertex to, T weight) { edges.push_back({from, to, weight}); });
  return edges;
}

template <class T>
void fill_on_host(std::span<const Edge<T>> edges, MatrixView<T> least) {
  const core::Block<T> lines = core::operand_of(least).stored;
  for (Index line = 0; line < lines.rows; ++line)
    std::fill_n(&lines(line, 0), lines.columns, kNoPath<T>);
  for (const auto& [from, to, weight] : edges) least(from, to) = std::min(least(from, to), weight);
}

template <class T, class Gpu>
void fill_on_gpu(Gpu& gpu, core::Backend& backend, std::span<const Edge<T>> edges,
                 core::Operand<T> least) {
  const SparseGraph<T> lines(static_cast<Vertex>(least.rows()), [&](auto take) {
    for (const auto& [from, to, weight] : edges)
      take(least.transposed ? to : from, least.transposed ? from : to, weight);
  });
  backend.run([&] {
    const core::Buffer<Index> starts(backend, lines.starts());
    const core::Buffer<Arc<T>> arcs(backend, lines.arcs());
    gpu::spread(gpu, starts.data(), arcs.data(), least.stored);
  });
}

}  // namespace

template <class T>
GraphForms<T> forms_of(Context& context, MatrixView<T> weights) {
  core::Backend& backend = core::Backend::of(context);
  const auto count = [weights] {
    return weights.memory() == Memory::host ? count_edges<T>(weights) : weights.rows();
  };
  const auto list = [&backend, weights] {
    OnHost<T> on_host(backend, weights);
    backend.run([&] { on_host.read(); });
    return edges_on_host<T>(on_host.view());
  };
  return {.vertices = weights.rows(),
          .is_dense = true,
          .count_edges = count,
          .list_edges = list,
          .matrix = weights,
          .fill = [&backend, weights](MatrixView<T> to) { copy_matrix<T>(backend, weights, to); }};
}

template <class T>
GraphForms<T> forms_of(Context& context, Index vertices, std::span<const Edge<T>> edges) {
  const auto fill = [&backend = core::Backend::of(context), edges](MatrixView<T> least) {
    if (least.memory() == Memory::host) return fill_on_host(edges, least);
    core::dispatch(
        backend, [] {},
        [&](auto& gpu) { fill_on_gpu(gpu, backend, edges, core::operand_of(least)); });
  };
  return {.vertices = vertices,
          .count_edges = [edges] { return std::ssize(edges); },
          .edges = edges,
          .fill = fill};
}

#define PIVOTRY_INSTANTIATE(T)                              \
  template GraphForms<T> forms_of(Context&, MatrixView<T>); \
  template GraphForms<T> forms_of(Context&, Index, std::span<const Edge<T>>);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths
