#include "paths/driver.hpp"

#include <algorithm>

#include "core/overlap.hpp"
#include "paths/graph/matrices.hpp"
#include "paths/graph/matrix_edges.hpp"
#include "paths/graph/validation.hpp"
#include "paths/search/dijkstra.hpp"

namespace pivotry {
namespace paths {
namespace {

template <class T>
void require_table(MatrixView<const T> table, std::string_view name, Index vertices, Memory memory,
                   const ShortestPathOptions& options) {
  core::require_valid_shape(table, name);
  const Index rows = options.sources ? std::ssize(*options.sources) : vertices;
  if (table.rows() != rows || table.columns() != vertices) {
    throw UsageError(fmt::format("{} must be {} by {}, but it is {}", name, rows, vertices,
                                 core::shape_of(table)));
  }
  if (table.memory() != memory)
    throw UsageError(fmt::format("{} is in another memory than the graph", name));
  if (options.sources && table.layout() != Layout::row_major)
    throw UsageError(fmt::format("for chosen sources, {} must be row-major", name));
}

template <class T>
class Driver {
 public:
  Driver(Context& home, core::Placement& placement, const GraphForms<T>& graph,
         const PathTables<T>& tables, const ShortestPathOptions& options)
      : home_(home),
        placement_(placement),
        graph_(graph),
        tables_(tables),
        options_(options),
        for_method_{options.check, options.seed, options.progress},
        n_(graph.vertices),
        memory_(graph.matrix ? graph.matrix->memory() : Memory::host) {}

  ShortestPathResult run() {
    require_valid();
    ShortestPathResult result;
    const auto job = [&](Context& context) {
      if (searches_on(core::Placement::processor_of(context))) {
        result = {search(context), PathMethod::dijkstra};
      } else {
        result = {eliminate(context), PathMethod::floyd};
      }
    };
    if (options_.method == PathMethod::dijkstra) {
      placement_.run_on_cpu("the method dijkstra", job);
    } else if (leaves_gpu()) {
      placement_.run_on_cpu("a search from few sources", job);
    } else {
      placement_.run([&](const cost::Processor& processor) { return seconds_on(processor); }, job);
    }
    return result;
  }

 private:
  void require_valid() const {
    require_table(tables_.distances, "the matrix of distances", n_, memory_, options_);
    if (tables_.predecessors)
      require_table(*tables_.predecessors, kPredecessorsName, n_, memory_, options_);
    if (tables_.via) require_table(*tables_.via, "the via matrix", n_, memory_, options_);
    require_disjoint();
    if (options_.method == PathMethod::dijkstra) {
      if (tables_.via) throw UsageError("via needs the method floyd, since dijkstra has no pivots");
      if (memory_ != Memory::host) throw UsageError("the method dijkstra needs host memory");
    }
    for (const Vertex source : options_.sources.value_or(std::span<const Vertex>())) {
      if (source >= 0 && source < n_) continue;
      throw UsageError(
          fmt::format("the source {}, counted from 0, is not among the {} vertices", source, n_));
    }
  }

  void require_disjoint() const {
    using core::Footprint;
    const auto of = [](std::string_view name, const auto& view) {
      return view ? Footprint::of(name, *view) : Footprint();
    };
    const MatrixView<T> distances = tables_.distances;
    const bool is_in_place = graph_.matrix && !options_.sources &&
                             graph_.matrix->data() == distances.data() &&
                             graph_.matrix->stride() == distances.stride() &&
                             (graph_.matrix->layout() == distances.layout() || n_ == 1);
    core::require_disjoint({is_in_place ? Footprint() : of("the weights", graph_.matrix),
                            Footprint::of("the distances", distances),
                            of("the predecessors", tables_.predecessors),
                            of("the via matrix", tables_.via)});
  }

  // Counting a matrix's edges takes a pass over it, so it is done only for a real choice.
  const cost::Paths& work() {
    if (!work_) {
      work_ = {n_, is_free_to_search() ? graph_.count_edges() : 0, sizeof(T), std::is_integral_v<T>,
               tables_.distances.rows()};
    }
    return *work_;
  }

  [[nodiscard]] bool is_free_to_search() const {
    return options_.method != PathMethod::floyd && !tables_.via && memory_ == Memory::host;
  }

  bool searches_on(const cost::Processor& processor) {
    if (processor.is_gpu || !is_free_to_search()) return false;
    return options_.method == PathMethod::dijkstra || has_one_source() ||
           work().suits_dijkstra(processor);
  }

  [[nodiscard]] bool has_one_source() const {
    return options_.sources && options_.sources->size() == 1;
  }

  // A GPU finds all rows, however few are wanted. One that was named keeps the job while that is
  // quick, or quicker than searching.
  bool leaves_gpu() {
    constexpr double kQuickSeconds = 0.1;
    if (!home_.device().is_cuda() || !options_.sources || !is_free_to_search()) return false;
    return work().floyd_seconds(core::Placement::processor_of(home_)) >
           std::max(kQuickSeconds, work().dijkstra_seconds(cost::Processor::cpu(home_.threads())));
  }

  double seconds_on(const cost::Processor& processor) {
    return searches_on(processor) ? work().dijkstra_seconds(processor)
                                  : work().floyd_seconds(processor);
  }

  PathResult search(Context& context) {
    std::vector<Edge<T>> own;
    if (graph_.list_edges) {
      placement_.budget().require(fmt::format("listing the edges among {} vertices", n_),
                                  static_cast<double>(work().edges) * sizeof(Edge<T>));
      own = graph_.list_edges();
    }
    const std::span<const Edge<T>> edges = graph_.list_edges ? own : graph_.edges;
    const auto& [distances, predecessors, via] = tables_;
    if (options_.sources) {
      require_edges(edges, n_);
      return search_from<T>(context, edges, *options_.sources, distances, predecessors,
                            for_method_);
    }
    if (!predecessors) return dijkstra<T>(context, edges, distances, for_method_);
    return dijkstra<T>(context, edges, distances, Predecessors{*predecessors}, for_method_);
  }

  // A run records one kind of vertex, so both kinds take two, and the first needs its own matrix.
  PathResult eliminate(Context& context) const {
    core::Backend& backend = core::Backend::of(context);
    const bool runs_twice = tables_.via && tables_.predecessors;
    if (runs_twice) {
      const Scratch<T> first(backend, placement_.budget(), n_,
                             graph_.matrix.value_or(tables_.distances));
      PathResult result = run_floyd(context, first.view(), /*records_via=*/true);
      if (result.status != Status::ok) return result;
    }
    const bool records_via = tables_.via && !runs_twice;
    if (!options_.sources) return run_floyd(context, tables_.distances, records_via);

    // It finds all rows, whichever are wanted.
    const Scratch<T> own(backend, placement_.budget(), graph_.matrix ? 0 : n_, tables_.distances);
    const MatrixView<T> all = graph_.matrix.value_or(own.view());
    PathResult result = run_floyd(context, all, records_via);
    if (result.status == Status::ok)
      gather_rows<T>(backend, all, *options_.sources, tables_.distances);
    return result;
  }

  PathResult run_floyd(Context& context, MatrixView<T> all, bool records_via) const {
    graph_.fill(all);
    const std::optional<MatrixView<Vertex>>& table =
        records_via ? tables_.via : tables_.predecessors;
    if (!table) return floyd_warshall(context, all, for_method_);
    core::Backend& backend = core::Backend::of(context);
    const Scratch<Vertex> own(backend, placement_.budget(), options_.sources ? n_ : 0, all);
    const MatrixView<Vertex> vertices = options_.sources ? own.view() : *table;
    PathResult result = records_via
                            ? floyd_warshall(context, all, Via{vertices}, for_method_)
                            : floyd_warshall(context, all, Predecessors{vertices}, for_method_);
    if (options_.sources && result.status == Status::ok)
      gather_rows<Vertex>(backend, vertices, *options_.sources, *table);
    return result;
  }

  Context& home_;
  core::Placement& placement_;
  const GraphForms<T>& graph_;
  const PathTables<T>& tables_;
  const ShortestPathOptions& options_;
  PathOptions for_method_;
  Index n_;
  Memory memory_;
  std::optional<cost::Paths> work_;
};

template <class T>
ShortestPathResult drive_once(Context& context, const GraphForms<T>& graph,
                              const PathTables<T>& tables, const ShortestPathOptions& options) {
  core::Placement placement(context);
  ShortestPathResult result = drive(context, placement, graph, tables, options);
  result.notes = placement.finish();
  return result;
}

}  // namespace

template <class T>
GraphForms<T> forms_of(Context& context, MatrixView<T> weights) {
  const auto count = [weights] { return count_edges<T>(weights); };
  const auto list = [weights, count] {
    std::vector<Edge<T>> edges;
    edges.reserve(count());
    for_each_edge<T>(
        weights, [&](Vertex from, Vertex to, T weight) { edges.push_back({from, to, weight}); });
    return edges;
  };
  const auto fill = [&context, weights](MatrixView<T> to) {
    copy_matrix<T>(core::Backend::of(context), weights, to);
  };
  return {.vertices = weights.rows(),
          .count_edges = count,
          .list_edges = list,
          .matrix = weights,
          .fill = fill};
}

template <class T>
ShortestPathResult drive(Context& context, core::Placement& placement, const GraphForms<T>& graph,
                         const PathTables<T>& tables, const ShortestPathOptions& options) {
  return Driver<T>(context, placement, graph, tables, options).run();
}

}  // namespace paths

template <Weight T>
ShortestPathResult shortest_paths(Context& context, Edges<T> edges, const PathTables<T>& tables,
                                  const ShortestPathOptions& options) {
  const Index n = tables.distances.columns();
  paths::require_edges(edges, n);
  const auto fill = [&](MatrixView<T> least) {
    const core::Block<T> lines = core::operand_of(least).stored;
    for (Index line = 0; line < n; ++line) std::fill_n(&lines(line, 0), n, kNoPath<T>);
    for (const auto& [from, to, weight] : edges)
      least(from, to) = std::min(least(from, to), weight);
  };
  const paths::GraphForms<T> graph{.vertices = n,
                                   .count_edges = [&] { return std::ssize(edges); },
                                   .edges = edges,
                                   .fill = fill};
  return paths::drive_once(context, graph, tables, options);
}

template <Weight T>
ShortestPathResult shortest_paths(Context& context, MatrixView<T> weights,
                                  const PathTables<T>& tables, const ShortestPathOptions& options) {
  core::Backend& backend = core::Backend::of(context);
  backend.enqueue([&] { core::require_square(backend, weights); });
  return paths::drive_once(context, paths::forms_of(context, weights), tables, options);
}

#define PIVOTRY_INSTANTIATE(T)                                                                \
  template paths::GraphForms<T> paths::forms_of(Context&, MatrixView<T>);                     \
  template ShortestPathResult paths::drive(Context&, core::Placement&,                        \
                                           const paths::GraphForms<T>&, const PathTables<T>&, \
                                           const ShortestPathOptions&);                       \
  template ShortestPathResult shortest_paths(Context&, Edges<T>, const PathTables<T>&,        \
                                             const ShortestPathOptions&);                     \
  template ShortestPathResult shortest_paths(Context&, MatrixView<T>, const PathTables<T>&,   \
                                             const ShortestPathOptions&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
