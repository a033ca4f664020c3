// The driver's calls for tables of the caller's: their validation, and the prepared graph.
#include <fmt/format.h>

#include <memory>
#include <utility>

#include "core/overlap.hpp"
#include "paths/driver.hpp"
#include "paths/graph/validation.hpp"

namespace pivotry {
namespace paths {
namespace {

template <class T>
void require_table(core::Backend& backend, MatrixView<const T> table, std::string_view name,
                   const Pairs& pairs, Memory memory) {
  core::require_valid_shape(table, name);
  if (table.rows() != pairs.rows() || table.columns() != pairs.columns()) {
    throw UsageError(fmt::format("{} must be {} by {}, but it is {}", name, pairs.rows(),
                                 pairs.columns(), core::shape_of(table)));
  }
  if (table.memory() != memory)
    throw UsageError(fmt::format("{} is in another memory than the graph", name));
  if (pairs.sources && table.layout() != Layout::row_major)
    throw UsageError(fmt::format("for chosen sources, {} must be row-major", name));
  if (memory == Memory::device) backend.enqueue([&] { core::require_valid(backend, table, name); });
}

template <class T>
void require_disjoint(const std::optional<MatrixView<T>>& weights, const Pairs& pairs,
                      const PathTables<T>& tables) {
  using core::Footprint;
  const auto of = [](std::string_view name, const auto& view) {
    return view ? Footprint::of(name, *view) : Footprint();
  };
  const MatrixView<T> distances = tables.distances;
  const bool is_in_place = weights && !pairs.sources && !pairs.targets &&
                           weights->data() == distances.data() &&
                           weights->stride() == distances.stride() &&
                           (weights->layout() == distances.layout() || pairs.vertices == 1);
  core::require_disjoint({is_in_place ? Footprint() : of("the weights", weights),
                          Footprint::of("the distances", distances),
                          of("the predecessors", tables.predecessors),
                          of("the via matrix", tables.via)});
}

template <class T>
ShortestPathResult fill(Context& context, const GraphForms<T>& graph, const PathTables<T>& tables,
                        const ShortestPathOptions& options, Kept<T>* kept = nullptr) {
  core::Placement placement(context);
  core::Backend& backend = core::Backend::of(context);
  const Pairs pairs{graph.vertices, options.sources, options.targets};
  const Memory memory = graph.matrix.value_or(tables.distances).memory();
  require_table<T>(backend, tables.distances, "the matrix of distances", pairs, memory);
  if (tables.predecessors)
    require_table<Vertex>(backend, *tables.predecessors, kPredecessorsName, pairs, memory);
  if (tables.via) require_table<Vertex>(backend, *tables.via, "the via matrix", pairs, memory);
  require_disjoint(graph.matrix, pairs, tables);

  const Destination<T> destination{memory, tables.predecessors.has_value(), tables.via.has_value(),
                                   [&](Index /*rows*/, PathMethod /*method*/) { return tables; }};
  ShortestPathResult result = drive(context, placement, graph, destination, options, kept);
  result.notes = placement.finish();
  return result;
}

template <class T>
void require_edge_list(Index vertices, std::span<const Edge<T>> edges) {
  if (vertices < 0 || vertices > std::numeric_limits<Vertex>::max())
    throw UsageError(fmt::format("a graph cannot have {} vertices", vertices));
  require_edges(edges, vertices);
}

}  // namespace
}  // namespace paths

template <Weight T>
struct PreparedGraph<T>::State {
  paths::GraphForms<T> forms(Context& context) const {
    return paths::forms_of<T>(context, vertices, edges);
  }

  void prepare(Context& context, const Progress& progress) {
    core::Placement placement(context);
    paths::prepare(context, placement, forms(context), {method, progress}, kept);
  }

  Index vertices;
  std::vector<Edge<T>> edges;
  PathMethod method;
  paths::Kept<T> kept = {};
};

template <Weight T>
PreparedGraph<T>::PreparedGraph(Context& context, Index vertices, Edges<T> edges,
                                const PrepareOptions& options) {
  paths::require_edge_list<T>(vertices, edges);
  state_ = std::make_unique<State>(State{vertices, {edges.begin(), edges.end()}, options.method});
  state_->prepare(context, options.progress);
}

template <Weight T>
PreparedGraph<T>::PreparedGraph(PreparedGraph&&) noexcept = default;
template <Weight T>
PreparedGraph<T>& PreparedGraph<T>::operator=(PreparedGraph&&) noexcept = default;
template <Weight T>
PreparedGraph<T>::~PreparedGraph() = default;

template <Weight T>
typename PreparedGraph<T>::State& PreparedGraph<T>::state() const {
  if (!state_) throw UsageError("the prepared graph was moved from");
  return *state_;
}

template <Weight T>
Index PreparedGraph<T>::vertices() const {
  return state().vertices;
}

template <Weight T>
void PreparedGraph<T>::set_weights(Context& context, std::span<const T> weights,
                                   const Progress& progress) {
  State& own = state();
  if (weights.size() != own.edges.size()) {
    throw UsageError(fmt::format("the graph has {} edges, but there are {} weights",
                                 own.edges.size(), weights.size()));
  }
  for (std::size_t k = 0; k < weights.size(); ++k)
    paths::require_weight(own.edges[k].from, own.edges[k].to, weights[k]);
  for (std::size_t k = 0; k < weights.size(); ++k) own.edges[k].weight = weights[k];
  if (!own.kept) return;
  own.kept->forget_weights();
  own.prepare(context, progress);
}

template <Weight T>
ShortestPathResult PreparedGraph<T>::shortest_paths(Context& context, const PathTables<T>& tables,
                                                    const ShortestPathOptions& options) {
  State& own = state();
  ShortestPathOptions asked = options;
  if (asked.method == PathMethod::automatic && !tables.via && !asked.limit)
    asked.method = own.method;
  return paths::fill(context, own.forms(context), tables, asked, &own.kept);
}

template <Weight T>
ShortestPathResult shortest_paths(Context& context, Index vertices, Edges<T> edges,
                                  const PathTables<T>& tables, const ShortestPathOptions& options) {
  paths::require_edge_list<T>(vertices, edges);
  return paths::fill(context, paths::forms_of<T>(context, vertices, edges), tables, options);
}

template <Weight T>
ShortestPathResult shortest_paths(Context& context, Edges<T> edges, const PathTables<T>& tables,
                                  const ShortestPathOptions& options) {
  if (options.targets) throw UsageError("with chosen targets, give the number of vertices too");
  return shortest_paths<T>(context, tables.distances.columns(), edges, tables, options);
}

template <Weight T>
ShortestPathResult shortest_paths(Context& context, MatrixView<T> weights,
                                  const PathTables<T>& tables, const ShortestPathOptions& options) {
  core::Backend& backend = core::Backend::of(context);
  backend.enqueue([&] { core::require_square(backend, weights); });
  return paths::fill(context, paths::forms_of(context, weights), tables, options);
}

#define PIVOTRY_INSTANTIATE(T)                                                                \
  template class PreparedGraph<T>;                                                            \
  template ShortestPathResult shortest_paths(Context&, Index, Edges<T>, const PathTables<T>&, \
                                             const ShortestPathOptions&);                     \
  template ShortestPathResult shortest_paths(Context&, Edges<T>, const PathTables<T>&,        \
                                             const ShortestPathOptions&);                     \
  template ShortestPathResult shortest_paths(Context&, MatrixView<T>, const PathTables<T>&,   \
                                             const ShortestPathOptions&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
