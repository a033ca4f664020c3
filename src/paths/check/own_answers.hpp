// Settling the doubts that a row's proof leaves, by the library's own answers.
//
// A doubtful distance may be the rounded length of another simple path, whose heavy weights cancel.
// No floating-point method avoids that, and to look for such a path is to look for disjoint paths,
// which is NP-hard. So the distance stands if it agrees with the exact search's or with
// floyd_warshall's, and a doubtful route if it is floyd_warshall's.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/host_memory.hpp"
#include "core/staging.hpp"
#include "paths/check/row_proof.hpp"
#include "paths/floyd/floyd_warshall.hpp"
#include "paths/search/dijkstra.hpp"

namespace pivotry::paths {

/// The answer that is to be proved.
template <class T>
struct Claim {
  MatrixView<const T> distances;
  std::optional<MatrixView<const Vertex>> predecessors;
};

template <class T>
class OwnAnswers {
 public:
  OwnAnswers(Context& context, std::span<const Edge<T>> edges, const Claim<T>& claim,
             const PathTolerance<T>& tolerance, const Progress& progress)
      : context_(context),
        edges_(edges),
        claim_(claim),
        tolerance_(tolerance),
        options_{.check = false, .progress = progress},
        n_(claim.distances.rows()) {}

  /// Finds these sources' rows, in place of the last ones.
  void search(std::span<const Vertex> sources) {
    sources_ = sources;
    Answer& rows = renew(searched_, std::ssize(sources), Layout::row_major, true);
    rows.status = search_from<T>(context_, edges_, {rows.distances.columns(), sources},
                                 {rows.distances, rows.predecessors}, options_)
                      .status;
  }

  /// For the k-th of those sources. The first doubt that its row does not settle costs a whole
  /// Floyd-Warshall.
  bool settles(Index k, Doubt doubt) {
    const Vertex from = sources_[k];
    const T claim = claim_.distances(from, doubt.to);
    if (!doubt.is_of_route && agrees_with_search(k, doubt.to, claim)) return true;
    if (!whole_) solve_whole();
    if (whole_->status != Status::ok) return false;
    if (doubt.is_of_route && claim_.predecessors)
      return (*claim_.predecessors)(from, doubt.to) == whole_->predecessors(from, doubt.to);
    return tolerance_.allows(claim - whole_->distances(from, doubt.to), std::abs(claim));
  }

 private:
  // Rows of distances, at first with no paths, and of predecessors if they are wanted.
  struct Answer {
    Answer(Index rows, Index n, Layout layout, bool has_routes)
        : lengths(rows * n, kNoPath<T>),
          vertices(has_routes ? rows * n : 0),
          distances(lengths.data(), rows, n, layout),
          predecessors(vertices.data(), has_routes ? rows : 0, has_routes ? n : 0, layout) {}

    std::vector<T> lengths;
    std::vector<Vertex> vertices;
    MatrixView<T> distances;
    MatrixView<Vertex> predecessors;
    Status status = Status::ok;
  };

  Answer& renew(std::unique_ptr<Answer>& answer, Index rows, Layout layout, bool has_routes) {
    answer.reset();
    core::require_host_memory(
        core::Backend::of(context_), fmt::format("solving again to check {} vertices", n_),
        core::matrix_bytes<T>(rows, n_) + core::matrix_bytes<Vertex>(has_routes ? rows : 0, n_));
    answer = std::make_unique<Answer>(rows, n_, layout, has_routes);
    return *answer;
  }

  // Whether some prefix of the search's path is large enough to account for the difference.
  [[nodiscard]] bool agrees_with_search(Index k, Vertex to, T claim) const {
    if (searched_->status != Status::ok) return false;
    const double error = static_cast<double>(claim) - searched_->distances(k, to);
    for (Vertex end = to; end != kNoVertex; end = searched_->predecessors(k, end)) {
      if (tolerance_.allows(error, std::abs(searched_->distances(k, end)))) return true;
    }
    return false;
  }

  // Which rows are repaired can depend on the layout and the record, so they are the claim's.
  void solve_whole() {
    const bool has_routes = claim_.predecessors.has_value();
    Answer& whole = renew(whole_, n_, claim_.distances.layout(), has_routes);
    for (const auto [from, to, weight] : edges_)
      whole.distances(from, to) = std::min(whole.distances(from, to), weight);
    const Recording recording{has_routes ? Record::predecessors : Record::nothing,
                              whole.predecessors};
    whole.status = floyd_warshall(context_, whole.distances, recording, options_, {}).status;
  }

  Context& context_;
  std::span<const Edge<T>> edges_;
  const Claim<T>& claim_;
  const PathTolerance<T>& tolerance_;
  PathOptions options_;
  Index n_;
  std::span<const Vertex> sources_;
  std::unique_ptr<Answer> searched_;
  std::unique_ptr<Answer> whole_;
};

}  // namespace pivotry::paths
