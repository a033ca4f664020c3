// The proof of a whole answer, row by row.
#include <algorithm>

#include "core/host_memory.hpp"
#include "paths/check/row_proof.hpp"
#include "paths/graph/for_each_row.hpp"
#include "paths/graph/validation.hpp"

namespace pivotry {
namespace paths {
namespace {

template <class T>
struct Claim {
  MatrixView<const T> distances;
  std::optional<MatrixView<const Vertex>> predecessors;
};

// How far below zero the distances go. The edges bound that too, whatever the answer says.
template <class T>
double depth_of(std::span<const Edge<T>> edges, MatrixView<const T> distances) {
  T lightest = 0;
  for (const Edge<T>& edge : edges) lightest = std::min(lightest, edge.weight);
  if (std::is_integral_v<T> || lightest == 0) return 0;
  const core::Block<const T> stored = core::operand_of(distances).stored;
  T least = 0;
  for (Index i = 0; i < stored.rows; ++i) {
    for (Index j = 0; j < stored.columns; ++j) {
      if (stored(i, j) >= kTooLow<T>) least = std::min(least, stored(i, j));
    }
  }
  return -std::max(static_cast<double>(least),
                   static_cast<double>(stored.rows) * static_cast<double>(lightest));
}

template <class T, class Keep>
Neighbours<T> neighbours_of(Vertex n, std::span<const Edge<T>> edges, Keep keep) {
  Neighbours<T> graph(n);
  for (const Edge<T>& edge : edges) {
    if (edge.weight != kNoPath<T> && keep(edge))
      graph[edge.from].emplace_back(edge.to, edge.weight);
  }
  for (auto& list : graph) std::ranges::sort(list);
  return graph;
}

template <class T>
PathCheck prove_rows(int threads, const Neighbours<T>& graph, const Claim<T>& claim,
                     Tolerance<T> tolerance, const Progress& progress) {
  const Index n = std::ssize(graph);
  std::vector<RowProof<T>> proofs(threads, RowProof<T>(graph, tolerance));
  std::vector<Vertex> wrong(n, kNoVertex);
  const bool passed = for_each_row(threads, n, progress, [&](int thread, Index row) {
    const auto source = static_cast<Vertex>(row);
    wrong[row] = proofs[thread].wrong_distance(source, claim.distances);
    if (wrong[row] == kNoVertex && claim.predecessors) {
      wrong[row] = proofs[thread].wrong_predecessor(source, *claim.predecessors);
    }
    return wrong[row] == kNoVertex;
  });
  if (passed) return {true, n};
  const auto first = std::ranges::find_if(wrong, [](Vertex to) { return to != kNoVertex; });
  const auto from = static_cast<Vertex>(first - wrong.begin());
  return {false, from + 1, from, *first};
}

template <class T>
double scratch_bytes(Index n, Index edges, int threads) {
  using List = typename Neighbours<T>::value_type;
  constexpr double kPerEdge = 2 * sizeof(typename List::value_type);  // A list grows by doubling.
  constexpr double kShared = sizeof(List) + sizeof(Vertex);
  return static_cast<double>(edges) * kPerEdge +
         static_cast<double>(n) * (kShared + (threads + 1) * RowProof<T>::kBytesPerVertex);
}

template <class T>
PathCheck prove(const core::Backend& backend, std::span<const Edge<T>> edges, const Claim<T>& claim,
                const Progress& progress) {
  const Vertex n = require_graph(edges, claim.distances, claim.predecessors);
  if (n == 0) return {.passed = true};
  const int threads = std::min(backend.threads(), n);
  core::require_host_memory(backend, fmt::format("checking the paths among {} vertices", n),
                            scratch_bytes<T>(n, std::ssize(edges), threads));
  const Tolerance<T> tolerance(n, depth_of(edges, claim.distances));

  // Most edges of a dense graph are longer than the claimed distance between their ends. If every
  // row is right without those, then each has a real path that is shorter, and changes nothing.
  const auto may_be_shortest = [&](const Edge<T>& edge) {
    const T distance = claim.distances(edge.from, edge.to);
    return !(edge.weight > distance + tolerance.at(distance));
  };
  double done = 0;
  const Progress noting = [&](double fraction) {
    done = fraction;
    return !progress || progress(fraction);
  };
  const PathCheck check =
      prove_rows(threads, neighbours_of(n, edges, may_be_shortest), claim, tolerance, noting);
  if (check.passed) return check;

  // A wrong entry may have cost a right row one of its edges, so blame needs them all.
  const auto any = [](const Edge<T>& /*edge*/) { return true; };
  return prove_rows(threads, neighbours_of(n, edges, any), claim, tolerance,
                    part_of(progress, done, 1));
}

}  // namespace
}  // namespace paths

template <Weight T>
PathResult check_paths(Context& context, Edges<T> edges, MatrixView<const T> distances,
                       std::optional<MatrixView<const Vertex>> predecessors,
                       const Progress& progress) {
  const PathCheck check =
      paths::prove<T>(core::Backend::of(context), edges, {distances, predecessors}, progress);
  return {check.passed ? Status::ok : Status::check_failed, {}, check};
}

#define PIVOTRY_INSTANTIATE(T)                                             \
  template PathResult check_paths(Context&, Edges<T>, MatrixView<const T>, \
                                  std::optional<MatrixView<const Vertex>>, const Progress&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
