// Searching from a list of sources, a row of distances for each.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/for_each_task.hpp"
#include "paths/search/search.hpp"

namespace pivotry::paths {

template <class T>
bool in_range(Row<T> row) {
  return std::ranges::count(row.distances, kTooFar<T>) == 0;
}

/// A thread's search, with room for the parts of a row that have no other place. No two share a
/// cache line.
template <class T, class Search>
struct alignas(64) Worker {
  /// Searches into `row`, or where a part of that is empty into its own. Returns what it filled.
  Row<T> run(Vertex source, Index vertices, Row<T> row = {}) {
    const auto or_own = [vertices](auto part, auto& own) {
      if (part.empty()) own.resize(vertices);
      return part.empty() ? std::span(own) : part;
    };
    row = {or_own(row.distances, distances), or_own(row.predecessors, predecessors)};
    search.run(source, row);
    return row;
  }

  Search search;
  std::vector<T> distances = {};
  std::vector<Vertex> predecessors = {};
};

template <class T, class Search>
std::vector<Worker<T, Search>> make_workers(int threads, Search search) {
  std::vector<Worker<T, Search>> workers;
  workers.reserve(threads);
  while (std::ssize(workers) < threads - 1) workers.push_back({search});
  workers.push_back({std::move(search)});
  return workers;
}

/// Fills row_of(k) from sources[k]. A row may have no predecessors. Returns false, and stops early,
/// if some distance is too far.
template <class T, class Search>
bool search_rows(int threads, Index vertices, Search search, std::span<const Vertex> sources,
                 const Progress& progress, const std::function<Row<T>(Index k)>& row_of) {
  auto workers = make_workers<T>(threads, std::move(search));
  return core::for_each_task(threads, std::ssize(sources), progress, [&](int thread, Index k) {
    return in_range(workers[thread].run(sources[k], vertices, row_of(k)));
  });
}

}  // namespace pivotry::paths
