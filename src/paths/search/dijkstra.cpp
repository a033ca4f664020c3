// Johnson's algorithm, a search from every source: refuse bad edges, find potentials or a negative
// cycle, search some rows, derive the others, prove a sample.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "paths/search/dijkstra.hpp"

#include "core/for_each_task.hpp"
#include "core/host_memory.hpp"
#include "paths/check/edge_proof.hpp"
#include "paths/check/samples.hpp"
#include "paths/graph/matrices.hpp"
#include "paths/graph/validation.hpp"
#include "paths/search/choose_search.hpp"
#include "paths/search/derived_rows.hpp"
#include "paths/search/search_rows.hpp"

namespace pivotry {
namespace paths {
namespace {

// Rough shares of the time, for progress.
constexpr double kDoneWhenSearched = 0.9;
constexpr double kDoneWhenDerived = 0.99;

// The caller's matrices. Whatever their layouts they are filled as if row-major, so that a search
// works in its own row, and a column-major one is transposed at the end.
template <class T>
struct Output {
  core::Operand<T> distances;
  core::Operand<Vertex> predecessors = {};  // Empty if they are not wanted.

  [[nodiscard]] Row<T> row(Vertex source) const {
    const auto line = [&]<class Entry>(core::Block<Entry> block) {
      return std::span<Entry>(block.data + source * block.stride, block.columns);
    };
    return {line(distances.stored), line(predecessors.stored)};
  }
};

template <class T>
void restore_layout(int threads, core::Operand<T> matrix) {
  if (!matrix.transposed) return;
  constexpr Index kTile = 32;
  const Index n = matrix.rows();
  core::for_each_task(threads, core::divide_up(n, kTile), {}, [&](int /*thread*/, Index band) {
    const core::Range rows = core::Range{band * kTile, n}.head(kTile);
    for (Index j = rows.first; j < n; ++j) {
      for (Index i = rows.first; i < std::min(rows.last, j); ++i) {
        std::swap(matrix.stored(i, j), matrix.stored(j, i));
      }
    }
    return true;
  });
}

// Returns false, and stops early, if some distance is too far.
template <class T, class Search>
bool fill_rows(int threads, const SparseGraph<T>& graph, Search search, const Output<T>& output,
               const Progress& progress) {
  const Sources sources = divide_sources(graph);
  const auto searched_row = [&](Index k) { return output.row(sources.searched[k]); };
  const auto derive_one = [&](int /*thread*/, Index k) {
    derive_row(graph, sources.derived[k], [&](Vertex source) { return output.row(source); });
    return in_range(output.row(sources.derived[k]));
  };
  return search_rows<T>(threads, graph.order(), std::move(search), sources.searched,
                        core::part_of(progress, 0, kDoneWhenSearched), searched_row) &&
         core::for_each_task(threads, std::ssize(sources.derived),
                             core::part_of(progress, kDoneWhenSearched, kDoneWhenDerived),
                             derive_one);
}

template <class T>
std::vector<T> copy_row(MatrixView<const T> matrix, Index row) {
  std::vector<T> entries(matrix.columns());
  for (Index column = 0; column < matrix.columns(); ++column) entries[column] = matrix(row, column);
  return entries;
}

template <class T>
PathCheck check_samples(std::span<const Edge<T>> edges, MatrixView<const T> distances,
                        std::optional<MatrixView<Vertex>> predecessors, double depth,
                        std::uint64_t seed) {
  const std::vector<Vertex> sources = sample_sources(distances.rows(), seed);
  for (const Vertex source : sources) {
    const std::vector<T> claims = copy_row(distances, source);
    const auto tree =
        predecessors ? copy_row<Vertex>(*predecessors, source) : std::vector<Vertex>();
    const Vertex to = EdgeProof<T>(edges, source, claims, tree, depth).wrong_vertex();
    if (to != kNoVertex) return {false, std::ssize(sources), source, to};
  }
  return {true, std::ssize(sources)};
}

// With negative weights the search asks for more, once it knows how wide its sums are.
template <class T>
double scratch_bytes(Index n, Index edges, int threads) {
  // The lists of sources, and the check's copy of a row.
  constexpr double kShared = 4 * sizeof(Vertex) + sizeof(T);
  constexpr double kPerWorker = PlainSearch<T>::kBytesPerVertex + sizeof(Vertex) + sizeof(T);
  return SparseGraph<T>::bytes(n, edges) + EdgeProof<T>::bytes(n, edges) +
         static_cast<double>(n) * (kShared + threads * kPerWorker);
}

template <class T>
PathResult solve(Context& context, std::span<const Edge<T>> edges, MatrixView<T> distances,
                 std::optional<MatrixView<Vertex>> predecessors, const PathOptions& options) {
  const core::Backend& backend = core::Backend::of(context);
  const Vertex n = require_graph<T>(edges, distances, predecessors);
  if (n == 0) return {.check = {.passed = options.check}};
  const int threads = std::min(backend.threads(), n);
  core::require_host_memory(backend, fmt::format("searching from each of {} vertices", n),
                            scratch_bytes<T>(n, std::ssize(edges), threads));

  const SparseGraph<T> graph(n, edges);
  Output<T> output{core::operand_of(distances)};
  if (predecessors) output.predecessors = core::operand_of(*predecessors);
  const auto fill_by = [&](auto search) {
    return fill_rows(threads, graph, std::move(search), output, options.progress);
  };

  const auto [searched, depth] = with_search(backend, graph, threads, options.progress, fill_by);
  if (searched.status != Status::ok) return searched;
  restore_layout(threads, output.distances);
  restore_layout(threads, output.predecessors);

  PathResult result;
  if (options.check) {
    result.check = check_samples<T>(edges, distances, predecessors, depth, options.seed);
    if (!result.check.passed) result.status = Status::check_failed;
  }
  if (options.progress && !options.progress(1)) throw Cancelled();
  return result;
}

// The least T above a limit, or kNoPath.
template <class T>
T horizon_beyond(double limit) {
  if (!safely_in_range<T>(limit)) return kNoPath<T>;
  const auto near = static_cast<T>(limit);
  if constexpr (std::is_integral_v<T>) {
    return near + 1;
  } else {
    return near > limit ? near : std::nextafter(near, kNoPath<T>);
  }
}

// A search works in its own row of the tables if that is whole and lies together.
template <class T>
class ChosenRows {
 public:
  ChosenRows(std::span<const Edge<T>> edges, const Pairs& pairs, const PathTables<T>& tables,
             T horizon)
      : edges_(edges), pairs_(pairs), tables_(tables), horizon_(horizon) {}

  PathResult fill(const core::Backend& backend, const PathOptions& options) {
    const auto threads = static_cast<int>(std::min<Index>(backend.threads(), pairs_.rows()));
    const auto n = static_cast<Vertex>(pairs_.vertices);
    core::require_host_memory(backend, fmt::format("searching among {} vertices", n),
                              scratch_bytes<T>(n, std::ssize(edges_), threads));
    const SparseGraph<T> graph(n, edges_);
    const Index sampled = options.check ? sample_sources(pairs_.rows(), options.seed).front() : -1;
    const auto fill_by = [&](auto search) {
      if constexpr (requires { search.set_horizon(horizon_); }) search.set_horizon(horizon_);
      auto workers = make_workers<T>(threads, std::move(search));
      return core::for_each_task(
          threads, pairs_.rows(), options.progress, [&](int thread, Index k) {
            const Row<T> row = workers[thread].run(pairs_.source(k), n, in_tables(k));
            if (k == sampled) keep(k, row);
            return delivers(row, k);
          });
    };
    const auto [searched, depth] = with_search(backend, graph, threads, options.progress, fill_by);
    if (searched.status != Status::ok || !options.check) return searched;
    const Vertex source = pairs_.source(sampled);
    const Vertex to = wrong_vertex(source, depth);
    if (to != kNoVertex) return {Status::check_failed, {}, {false, 1, source, to}};
    return {.check = {true, 1}};
  }

 private:
  template <class Entry>
  [[nodiscard]] std::span<Entry> line_of(MatrixView<Entry> table, Index k) const {
    if (pairs_.targets || table.layout() != Layout::row_major) return {};
    return std::span(&table(k, 0), table.columns());
  }

  [[nodiscard]] Row<T> in_tables(Index k) const {
    Row<T> row{line_of(tables_.distances, k), {}};
    if (tables_.predecessors) row.predecessors = line_of(*tables_.predecessors, k);
    return row;
  }

  // Returns whether the distances are in range.
  [[nodiscard]] bool delivers(Row<T> row, Index k) const {
    const auto copy = [&](auto from, auto table) {
      if (!line_of(table, k).empty()) return;
      for (Index j = 0; j < table.columns(); ++j) table(k, j) = from[pairs_.target(j)];
    };
    copy(row.distances, tables_.distances);
    if (tables_.predecessors) copy(row.predecessors, *tables_.predecessors);
    if (horizon_ != kNoPath<T>) return true;
    if (!pairs_.targets) return in_range(row);
    return std::ranges::none_of(*pairs_.targets,
                                [&](Vertex to) { return row.distances[to] == kTooFar<T>; });
  }

  // A worker's own memory is soon used again.
  void keep(Index k, Row<T> row) {
    kept_ = in_tables(k);
    if (kept_.distances.empty())
      kept_.distances = distances_ = {row.distances.begin(), row.distances.end()};
    if (kept_.predecessors.empty() && tables_.predecessors)
      kept_.predecessors = predecessors_ = {row.predecessors.begin(), row.predecessors.end()};
  }

  [[nodiscard]] Vertex wrong_vertex(Vertex source, double depth) const {
    std::vector<Edge<T>> near;
    if (horizon_ != kNoPath<T>) {
      std::ranges::copy_if(edges_, std::back_inserter(near), [&](const Edge<T>& edge) {
        return join(kept_.distances[edge.from], edge.weight) < horizon_;
      });
    }
    return EdgeProof<T>(horizon_ != kNoPath<T> ? near : edges_, source, kept_.distances,
                        kept_.predecessors, depth)
        .wrong_vertex();
  }

  std::span<const Edge<T>> edges_;
  Pairs pairs_;
  PathTables<T> tables_;
  T horizon_;
  Row<T> kept_;
  std::vector<T> distances_;
  std::vector<Vertex> predecessors_;
};

}  // namespace

template <Weight T>
PathResult search_from(Context& context, std::span<const Edge<T>> edges, const Pairs& pairs,
                       const PathTables<T>& tables, const PathOptions& options,
                       std::optional<double> limit) {
  if (limit && std::ranges::any_of(edges, [](const Edge<T>& edge) { return edge.weight < 0; }))
    throw UsageError("a limit needs a graph with no negative weight");
  const core::Backend& backend = core::Backend::of(context);
  const T horizon = limit ? horizon_beyond<T>(*limit) : kNoPath<T>;
  if (tables.predecessors || !pairs.suit_reversal())
    return ChosenRows<T>(edges, pairs, tables, horizon).fill(backend, options);

  core::require_host_memory(backend, "reversing the edges",
                            static_cast<double>(edges.size_bytes()));
  std::vector<Edge<T>> reversed(edges.begin(), edges.end());
  for (Edge<T>& edge : reversed) std::swap(edge.from, edge.to);
  PathResult result =
      ChosenRows<T>(reversed, pairs.reversed(), {transpose_of(tables.distances)}, horizon)
          .fill(backend, options);
  std::ranges::reverse(result.cycle);
  std::swap(result.check.from, result.check.to);
  return result;
}

}  // namespace paths

template <Weight T>
PathResult dijkstra(Context& context, Edges<T> edges, MatrixView<T> distances,
                    const PathOptions& options) {
  return paths::solve(context, edges, distances, std::nullopt, options);
}

template <Weight T>
PathResult dijkstra(Context& context, Edges<T> edges, MatrixView<T> distances,
                    Predecessors predecessors, const PathOptions& options) {
  return paths::solve(context, edges, distances, predecessors.matrix, options);
}

#define PIVOTRY_INSTANTIATE(T)                                                                    \
  template PathResult dijkstra(Context&, Edges<T>, MatrixView<T>, const PathOptions&);            \
  template PathResult dijkstra(Context&, Edges<T>, MatrixView<T>, Predecessors,                   \
                               const PathOptions&);                                               \
  template PathResult paths::search_from(Context&, std::span<const Edge<T>>, const paths::Pairs&, \
                                         const PathTables<T>&, const PathOptions&,                \
                                         std::optional<double>);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
