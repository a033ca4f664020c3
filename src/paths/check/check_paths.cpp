// The proof of a whole answer, row by row.
#include <algorithm>

#include "core/for_each_task.hpp"
#include "core/host_memory.hpp"
#include "paths/check/own_answers.hpp"
#include "paths/check/row_proof.hpp"
#include "paths/graph/validation.hpp"

namespace pivotry {
namespace paths {
namespace {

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
class Proof {
 public:
  Proof(Context& context, int threads, std::span<const Edge<T>> edges, const Claim<T>& claim)
      : context_(context),
        threads_(threads),
        edges_(edges),
        claim_(claim),
        n_(static_cast<Vertex>(claim.distances.rows())),
        tolerance_(n_, depth_of(edges, claim.distances)) {
    if (tolerance_.absolute > 0) path_tolerance_.emplace(n_, edges);
  }

  PathCheck run(const Progress& progress) {
    // Most edges of a dense graph are longer than the claimed distance between their ends. If every
    // row is right without those, then each has a real path that is shorter, and changes nothing.
    const auto may_be_shortest = [&](const Edge<T>& edge) {
      const T distance = claim_.distances(edge.from, edge.to);
      return !(edge.weight > distance + tolerance_.at(distance));
    };
    double done = 0;
    const Progress noting = [&](double fraction) {
      done = fraction;
      return !progress || progress(fraction);
    };
    PathCheck check = prove_rows(may_be_shortest, noting);

    // A wrong entry may have cost a right row one of its edges, so blame needs them all.
    const auto any = [](const Edge<T>& /*edge*/) { return true; };
    if (!check.passed) check = prove_rows(any, core::part_of(progress, done, 1));
    if constexpr (std::is_floating_point_v<T>) {
      if (check.passed && path_tolerance_)
        return settle_doubts(*path_tolerance_, core::part_of(progress, 1, 1));
    }
    return check;
  }

 private:
  // Proves every row by the edges that are kept, and lists the rows that leave a doubt.
  template <class Keep>
  PathCheck prove_rows(Keep keep, const Progress& progress) {
    proofs_.clear();
    graph_.clear();
    graph_ = neighbours_of(n_, edges_, keep);
    proofs_ = std::vector(threads_, RowProof<T>(graph_, tolerance_));
    std::vector<Vertex> wrong(n_, kNoVertex);
    doubtful_.assign(n_, kNoVertex);
    const bool passed = core::for_each_task(threads_, n_, progress, [&](int thread, Index row) {
      const auto source = static_cast<Vertex>(row);
      wrong[row] = wrong_vertex(thread, source);
      if (wrong[row] == kNoVertex && !doubts(thread).empty()) doubtful_[row] = source;
      return wrong[row] == kNoVertex;
    });
    std::erase(doubtful_, kNoVertex);
    if (passed) return {true, n_};
    const auto first = std::ranges::find_if(wrong, [](Vertex to) { return to != kNoVertex; });
    const auto from = static_cast<Vertex>(first - wrong.begin());
    return {false, from + 1, from, *first};
  }

  Vertex wrong_vertex(int thread, Vertex source) {
    const Vertex wrong = proofs_[thread].wrong_distance(source, claim_.distances);
    if (wrong != kNoVertex || !claim_.predecessors) return wrong;
    return proofs_[thread].wrong_predecessor(source, *claim_.predecessors);
  }

  // In the row that this thread has just proved.
  [[nodiscard]] std::vector<Doubt> doubts(int thread) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (path_tolerance_)
        return proofs_[thread].doubts(*path_tolerance_, claim_.predecessors.has_value());
    }
    return {};
  }

  // A few rows at a time are proved again for their doubts, so that no matrix has to keep them.
  PathCheck settle_doubts(const PathTolerance<T>& tolerance, const Progress& progress)
    requires std::is_floating_point_v<T>
  {
    constexpr Index kRows = 64;
    OwnAnswers<T> own(context_, edges_, claim_, tolerance, progress);
    for (std::span<const Vertex> left = doubtful_; !left.empty();) {
      const auto sources = left.first(std::min(kRows, std::ssize(left)));
      left = left.subspan(sources.size());
      own.search(sources);
      std::vector<std::vector<Doubt>> found(sources.size());
      core::for_each_task(threads_, std::ssize(sources), progress, [&](int thread, Index k) {
        wrong_vertex(thread, sources[k]);
        found[k] = doubts(thread);
        return true;
      });
      for (Index k = 0; k < std::ssize(sources); ++k) {
        for (const Doubt doubt : found[k]) {
          if (!own.settles(k, doubt)) return {false, sources[k] + 1, sources[k], doubt.to};
        }
      }
    }
    return {true, n_};
  }

  Context& context_;
  int threads_;
  std::span<const Edge<T>> edges_;
  const Claim<T>& claim_;
  Vertex n_;
  Tolerance<T> tolerance_;
  std::optional<PathTolerance<T>> path_tolerance_;  // Only where floating-point weights can cancel.
  Neighbours<T> graph_;
  std::vector<RowProof<T>> proofs_;
  std::vector<Vertex> doubtful_;
};

template <class T>
double scratch_bytes(Index n, Index edges, int threads) {
  using List = typename Neighbours<T>::value_type;
  constexpr double kPerEdge = 2 * sizeof(typename List::value_type);  // A list grows by doubling.
  constexpr double kShared = sizeof(List) + 2 * sizeof(Vertex);
  return static_cast<double>(edges) * kPerEdge +
         static_cast<double>(n) * (kShared + (threads + 1) * RowProof<T>::kBytesPerVertex);
}

template <class T>
PathCheck prove(Context& context, std::span<const Edge<T>> edges, const Claim<T>& claim,
                const Progress& progress) {
  const Vertex n = require_graph(edges, claim.distances, claim.predecessors);
  if (n == 0) return {.passed = true};
  const core::Backend& backend = core::Backend::of(context);
  const int threads = std::min(backend.threads(), n);
  core::require_host_memory(backend, fmt::format("checking the paths among {} vertices", n),
                            scratch_bytes<T>(n, std::ssize(edges), threads));
  return Proof<T>(context, threads, edges, claim).run(progress);
}

}  // namespace
}  // namespace paths

template <Weight T>
PathResult check_paths(Context& context, Edges<T> edges, MatrixView<const T> distances,
                       std::optional<MatrixView<const Vertex>> predecessors,
                       const Progress& progress) {
  const PathCheck check = paths::prove<T>(context, edges, {distances, predecessors}, progress);
  return {check.passed ? Status::ok : Status::check_failed, {}, check};
}

#define PIVOTRY_INSTANTIATE(T)                                             \
  template PathResult check_paths(Context&, Edges<T>, MatrixView<const T>, \
                                  std::optional<MatrixView<const Vertex>>, const Progress&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
