#include "paths/chosen_sources.hpp"

#include <algorithm>

#include "paths/choose_search.hpp"
#include "paths/host_job.hpp"
#include "paths/samples.hpp"
#include "paths/search_rows.hpp"

namespace pivotry::paths {

template <std::floating_point T>
PathResult search_from(Context& context, std::span<const Edge<T>> edges,
                       std::span<const Vertex> sources, MatrixView<T> distances,
                       std::optional<MatrixView<Vertex>> predecessors, const PathOptions& options) {
  for (const auto& [from, to, weight] : edges) require_weight(from, to, weight);
  if (sources.empty()) return {.check = {.passed = options.check}};
  const auto threads = static_cast<int>(std::min<Index>(context.threads(), std::ssize(sources)));
  const auto n = static_cast<Vertex>(distances.columns());
  const SparseGraph<T> graph(n, edges);
  const auto row_of = [&](Index k) {
    Row<T> row{std::span(&distances(k, 0), n), {}};
    if (predecessors) row.predecessors = std::span(&(*predecessors)(k, 0), n);
    return row;
  };
  const auto fill_by = [&](const auto& search) {
    return search_rows(threads, n, search, sources, options.progress, row_of);
  };

  const auto [searched, depth] = with_search(graph, options.progress, fill_by);
  if (searched.status != Status::ok || !options.check) return searched;
  const Index k = sample_sources(std::ssize(sources), options.seed).front();
  const Vertex to =
      first_wrong<T>(edges, sources[k], distances, k, depth, part_of(options.progress, 1, 1));
  if (to != kNoVertex) return {Status::check_failed, {}, {false, 1, sources[k], to}};
  return {.check = {true, 1}};
}

#define PIVOTRY_INSTANTIATE(T)                                                                 \
  template PathResult search_from(Context&, std::span<const Edge<T>>, std::span<const Vertex>, \
                                  MatrixView<T>, std::optional<MatrixView<Vertex>>,            \
                                  const PathOptions&);
PIVOTRY_INSTANTIATE(float)
PIVOTRY_INSTANTIATE(double)

}  // namespace pivotry::paths
