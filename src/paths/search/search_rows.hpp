// Searching from a list of sources, a row of distances for each, and checking such a row.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "paths/check/bellman_ford.hpp"
#include "paths/check/samples.hpp"
#include "paths/graph/for_each_row.hpp"
#include "paths/search/search.hpp"

namespace pivotry::paths {

template <class T>
bool in_range(Row<T> row) {
  return std::ranges::count(row.distances, kTooFar<T>) == 0;
}

/// Fills row_of(k) from sources[k]. A row may have no predecessors. Returns false, and stops early,
/// if some distance is too far.
template <class T, class Search>
bool search_rows(int threads, Index vertices, const Search& search, std::span<const Vertex> sources,
                 const Progress& progress, const std::function<Row<T>(Index k)>& row_of) {
  struct alignas(64) Worker {  // No two share a cache line.
    Search search;
    std::vector<Vertex> unwanted_predecessors;
  };
  std::vector<Worker> workers(threads, {search, std::vector<Vertex>(vertices)});
  return for_each_row(threads, std::ssize(sources), progress, [&](int thread, Index k) {
    auto row = row_of(k);
    if (row.predecessors.empty()) row.predecessors = workers[thread].unwanted_predecessors;
    workers[thread].search.run(sources[k], row);
    return in_range(row);
  });
}

/// The first vertex where a row of the distances differs from Bellman-Ford's, or kNoVertex.
template <class T>
Vertex first_wrong(std::span<const Edge<T>> edges, Vertex source, MatrixView<const T> distances,
                   Index row, double depth, const Progress& progress) {
  const auto n = static_cast<Vertex>(distances.columns());
  const std::vector<Wide<T>> expected = bellman_ford(edges, n, source, progress);
  for (Vertex to = 0; to < n; ++to) {
    if (!agrees(distances(row, to), expected[to], n, depth)) return to;
  }
  return kNoVertex;
}

}  // namespace pivotry::paths
