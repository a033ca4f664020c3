// Tables that a method cannot write itself, filled from bands of rows on the host.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "core/for_each_task.hpp"
#include "paths/graph/matrices.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths {

template <class T>
PathTables<T> rows_of(PathTables<T> tables, core::Range rows) {
  tables.distances = rows_of(tables.distances, rows);
  if (tables.predecessors) tables.predecessors = rows_of(*tables.predecessors, rows);
  if (tables.via) tables.via = rows_of(*tables.via, rows);
  return tables;
}

template <class T, class Result>
using Fill = std::function<Result(const Pairs&, const PathTables<T>&, const PathOptions&)>;

/// Calls `fill` for each band, until its Result has an obstacle or is not ok. With `whole_rows` it
/// is asked for every target. `backend` is that of the tables' memory.
template <class T, class Result>
Result through_host(core::Backend& backend, const HostBudget& budget, const Pairs& pairs,
                    const PathTables<T>& tables, const PathOptions& options, bool whole_rows,
                    const Fill<T, Result>& fill) {
  const std::vector<Vertex> sources = list_of(pairs.sources, pairs.vertices);
  const Pairs asked{pairs.vertices, {}, whole_rows ? Chosen() : pairs.targets};
  const Index width = asked.columns();
  const auto row_bytes =
      static_cast<double>(width * (sizeof(T) + (tables.predecessors ? sizeof(Vertex) : 0)));
  const Index band = std::min(rows_in_band(row_bytes, backend.threads(), budget), pairs.rows());
  budget.require("a band of the distances", static_cast<double>(band) * row_bytes);
  std::vector<T> distances(band * width);
  std::vector<Vertex> predecessors(tables.predecessors ? band * width : 0);

  const auto deliver = [&]<class Entry>(MatrixView<Entry> from, MatrixView<Entry> to) {
    std::vector<Entry> row(to.columns());
    for (Index i = 0; i < to.rows(); ++i) {
      for (Index j = 0; j < to.columns(); ++j) row[j] = from(i, whole_rows ? pairs.target(j) : j);
      backend.run([&] { write_row(backend, row.data(), to, i); });
    }
  };
  Result result;
  const auto total = static_cast<double>(pairs.rows());
  for (Index first = 0, checked = 0; first < pairs.rows(); first += band) {
    const core::Range rows = core::Range{first, pairs.rows()}.head(band);
    PathTables<T> own{{distances.data(), rows.size(), width}};
    if (tables.predecessors) own.predecessors.emplace(predecessors.data(), rows.size(), width);
    result =
        fill({asked.vertices, std::span(sources).subspan(first, rows.size()), asked.targets}, own,
             {options.check, options.seed,
              core::part_of(options.progress, static_cast<double>(first) / total,
                            static_cast<double>(rows.last) / total)});
    checked = result.check.sources += checked;
    if (result.status != Status::ok || !result.obstacle.empty()) break;
    deliver(own.distances, rows_of(tables.distances, rows));
    if (own.predecessors && tables.predecessors)
      deliver(*own.predecessors, rows_of(*tables.predecessors, rows));
  }
  return result;
}

}  // namespace pivotry::paths
