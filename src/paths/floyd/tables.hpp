// Floyd-Warshall for the driver's tables. It finds all pairs, whichever are wanted.
#pragma once

#include "paths/graph/forms.hpp"
#include "paths/graph/matrices.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths {

template <class T>
class FloydTables {
 public:
  FloydTables(Context& context, const HostBudget& budget, const GraphForms<T>& graph,
              const Pairs& pairs, const PathTables<T>& tables, const PathOptions& options)
      : context_(context),
        backend_(core::Backend::of(context)),
        budget_(budget),
        graph_(graph),
        pairs_(pairs),
        tables_(tables),
        options_(options),
        are_chosen_(pairs.sources || pairs.targets) {}

  // A run records one kind of vertex, so both kinds take two, and the first needs its own matrix.
  [[nodiscard]] PathResult fill() const {
    const Index n = graph_.vertices;
    const bool runs_twice = tables_.via && tables_.predecessors;
    if (runs_twice) {
      const Scratch<T> first(backend_, budget_, n, graph_.matrix.value_or(tables_.distances));
      PathResult result = run(first.view(), /*records_via=*/true);
      if (result.status != Status::ok) return result;
    }
    const bool records_via = tables_.via && !runs_twice;
    if (!are_chosen_) return run(tables_.distances, records_via);

    const Scratch<T> own(backend_, budget_, graph_.matrix ? 0 : n, tables_.distances);
    const MatrixView<T> all = graph_.matrix.value_or(own.view());
    PathResult result = run(all, records_via);
    if (result.status == Status::ok) gather<T>(backend_, all, pairs_, tables_.distances);
    return result;
  }

 private:
  [[nodiscard]] PathResult run(MatrixView<T> all, bool records_via) const {
    graph_.fill(all);
    const std::optional<MatrixView<Vertex>>& table =
        records_via ? tables_.via : tables_.predecessors;
    if (!table) return floyd_warshall(context_, all, options_);
    const Scratch<Vertex> own(backend_, budget_, are_chosen_ ? graph_.vertices : 0, all);
    const MatrixView<Vertex> vertices = are_chosen_ ? own.view() : *table;
    PathResult result = records_via
                            ? floyd_warshall(context_, all, Via{vertices}, options_)
                            : floyd_warshall(context_, all, Predecessors{vertices}, options_);
    if (are_chosen_ && result.status == Status::ok)
      gather<Vertex>(backend_, vertices, pairs_, *table);
    return result;
  }

  Context& context_;
  core::Backend& backend_;
  const HostBudget& budget_;
  const GraphForms<T>& graph_;
  const Pairs& pairs_;
  const PathTables<T>& tables_;
  const PathOptions& options_;
  bool are_chosen_;
};

}  // namespace pivotry::paths
