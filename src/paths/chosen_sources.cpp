#include "paths/chosen_sources.hpp"

#include <algorithm>
#include <vector>

#include "paths/bellman_ford.hpp"
#include "paths/choose_search.hpp"
#include "paths/host_job.hpp"
#include "paths/samples.hpp"

namespace pivotry::paths {
namespace {

// Returns false, and stops early, if some distance is too far.
template <class T, class Search>
bool fill_rows(int threads, const Search& search, std::span<const Vertex> sources,
               MatrixView<T> distances, std::optional<MatrixView<Vertex>> predecessors,
               const Progress& progress) {
  const auto n = static_cast<std::size_t>(distances.columns());
  struct alignas(64) Worker {  // No two share a cache line.
    Search search;
    std::vector<Vertex> unwanted_predecessors;
  };
  std::vector<Worker> workers(threads, {search, std::vector<Vertex>(predecessors ? 0 : n)});
  return for_each_row(threads, std::ssize(sources), progress, [&](int thread, Index k) {
    Worker& worker = workers[thread];
    Vertex* const before =
        predecessors ? &(*predecessors)(k, 0) : worker.unwanted_predecessors.data();
    const Row<T> row{{&distances(k, 0), n}, {before, n}};
    worker.search.run(sources[k], row);
    return std::ranges::count(row.distances, kTooFar<T>) == 0;
  });
}

template <class T>
PathCheck check_one(std::span<const Edge<T>> edges, std::span<const Vertex> sources,
                    MatrixView<const T> distances, double depth, const PathOptions& options) {
  const auto n = static_cast<Vertex>(distances.columns());
  const Index k = sample_sources(std::ssize(sources), options.seed).front();
  const std::vector<Wide<T>> expected =
      bellman_ford(edges, n, sources[k], part_of(options.progress, 1, 1));
  for (Vertex to = 0; to < n; ++to) {
    if (!agrees(distances(k, to), expected[to], n, depth)) return {false, 1, sources[k], to};
  }
  return {true, 1};
}

}  // namespace

template <std::floating_point T>
PathResult search_from(Context& context, std::span<const Edge<T>> edges,
                       std::span<const Vertex> sources, MatrixView<T> distances,
                       std::optional<MatrixView<Vertex>> predecessors, const PathOptions& options) {
  for (const auto& [from, to, weight] : edges) require_weight(from, to, weight);
  if (sources.empty()) return {.check = {.passed = options.check}};
  const auto threads = static_cast<int>(std::min<Index>(context.threads(), std::ssize(sources)));
  const SparseGraph<T> graph(static_cast<Vertex>(distances.columns()), edges);
  const auto fill_by = [&](const auto& search) {
    return fill_rows(threads, search, sources, distances, predecessors, options.progress);
  };

  const auto [searched, depth] = with_search(graph, options.progress, fill_by);
  if (searched.status != Status::ok) return searched;
  if (!options.check) return {};
  const PathCheck check = check_one<T>(edges, sources, distances, depth, options);
  return {check.passed ? Status::ok : Status::check_failed, {}, check};
}

#define PIVOTRY_INSTANTIATE(T)                                                                 \
  template PathResult search_from(Context&, std::span<const Edge<T>>, std::span<const Vertex>, \
                                  MatrixView<T>, std::optional<MatrixView<Vertex>>,            \
                                  const PathOptions&);
PIVOTRY_INSTANTIATE(float)
PIVOTRY_INSTANTIATE(double)

}  // namespace pivotry::paths
