// The proof of one row of claimed distances. It shares no loop with the solvers.
//
// A walk spreads from the source, but enters a vertex only with a length that is no more than the
// claim. So it follows the tight edges, and every length that it holds is that of a real path. When
// no edge can lower one, they are the true distances, and each is compared with its claim. In
// floating point the tolerance is thus spent once for a pair, not once for each edge of its path.
//
// The walk's sums round upward, so no lap seems a shortcut, and its paths are simple. With negative
// weights their sizes give each pair a second, tighter tolerance.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "paths/check/tolerance.hpp"
#include "paths/graph/long_sum.hpp"
#include "paths/graph/min_plus.hpp"

namespace pivotry::paths {

/// The edges out of each vertex, sorted by head and then by weight.
template <class T>
using Neighbours = std::vector<std::vector<std::pair<Vertex, T>>>;

/// A vertex whose distance, or else whose route, is within Tolerance but not PathTolerance.
struct Doubt {
  Vertex to;
  bool is_of_route;
};

/// Each thread keeps one, and reuses its memory. No two share a cache line.
template <class T>
class alignas(64) RowProof {
  using Length = typename Tolerance<T>::Length;

 public:
  RowProof(const Neighbours<T>& graph, Tolerance<T> tolerance)
      : graph_(graph),
        tolerance_(tolerance),
        n_(static_cast<Vertex>(graph.size())),
        claims_(n_),
        walks_(n_),
        routes_(n_),
        bars_(n_),
        states_(n_) {}

  static constexpr double kBytesPerVertex =
      sizeof(T) + 5 * sizeof(Length) + 4 * sizeof(Vertex) + sizeof(Doubt) + 1;

  /// A vertex whose distance from the source is wrong, or kNoVertex.
  Vertex wrong_distance(Vertex source, MatrixView<const T> distances) {
    for (Vertex to = 0; to < n_; ++to) {
      const T claim = claims_[to] = distances(source, to);
      if (!(claim >= kTooLow<T>) || (to == source && claim != 0)) return to;
      bars_[to] = claim == kNoPath<T> ? open_bar() : claim + tolerance_.at(claim);
    }
    Vertex wrong = spread_from(source);
    if (wrong != kNoVertex || first_unattained() == kNoVertex) return wrong;

    // A claim that is too low also keeps the walk from the right ones beyond it.
    std::ranges::fill(bars_, open_bar());
    wrong = spread_from(source);
    return wrong != kNoVertex ? wrong : first_unattained();
  }

  /// A vertex whose chain of predecessors is not a path of the claimed length, or kNoVertex. It
  /// follows wrong_distance() for the same source.
  Vertex wrong_predecessor(Vertex source, MatrixView<const Vertex> predecessors) {
    start_at(source);
    for (Vertex to = 0; to < n_; ++to) {
      if (to == source || claims_[to] == kNoPath<T>) {
        if (predecessors(source, to) != kNoVertex) return to;
      } else if (const Vertex wrong = measure_chain(source, to, predecessors); wrong != kNoVertex) {
        return wrong;
      }
    }
    return kNoVertex;
  }

  /// For a row that has passed wrong_distance(), and with `has_routes` wrong_predecessor() too.
  [[nodiscard]] std::vector<Doubt> doubts(const PathTolerance<T>& tolerance,
                                          bool has_routes) const {
    std::vector<Doubt> found;
    for (Vertex to = 0; to < n_; ++to) {
      if (claims_[to] == kNoPath<T>) continue;
      const Path& walk = walks_[to];
      const Path& route = has_routes ? routes_[to] : walk;
      const auto fits = [&](Length length) {
        return tolerance.allows(length - walk.length, std::max(walk.peak, route.peak));
      };
      if (!fits(claims_[to])) found.push_back({to, false});
      if (!fits(route.length)) found.push_back({to, true});
    }
    return found;
  }

 private:
  enum class State : std::uint8_t { unseen, waiting, done };

  // From the source to a vertex.
  struct Path {
    [[nodiscard]] Path extended_to(Length total) const {
      if constexpr (std::is_integral_v<T>) {
        return {total};
      } else {
        return {total, std::max(peak, std::abs(total))};
      }
    }

    Length length = 0;
    Length peak = 0;  // As for PathTolerance.
  };

  // It lets any path in, even one that is too long for T.
  [[nodiscard]] Length open_bar() const { return Length{kNoPath<T>} * n_; }

  [[nodiscard]] Vertex first_unattained() const {
    for (Vertex to = 0; to < n_; ++to) {
      if (claims_[to] == kNoPath<T>) continue;
      if (states_[to] == State::unseen || !tolerance_.allows(claims_[to], walks_[to].length))
        return to;
    }
    return kNoVertex;
  }

  void start_at(Vertex source) {
    std::ranges::fill(states_, State::unseen);
    states_[source] = State::done;
    walks_[source] = routes_[source] = {};
  }

  // Returns a vertex to which there is a path shorter than its claim, or kNoVertex.
  Vertex spread_from(Vertex source) {
    start_at(source);
    bars_[source] = next_below(0);
    waiting_.assign(1, source);
    for (Vertex pass = 0; pass < n_ && !waiting_.empty(); ++pass) {
      std::swap(current_, waiting_);
      waiting_.clear();
      for (const Vertex from : current_) {
        states_[from] = State::done;
        const Path start = walks_[from];
        for (const auto& [to, weight] : graph_[from]) {
          if (start.length + weight <= bars_[to] && !enter(to, start, weight)) return to;
        }
      }
    }
    // Only a negative cycle can still lower a length after n passes.
    return waiting_.empty() ? kNoVertex : waiting_.front();
  }

  // Returns false if this way to the vertex refutes its claim.
  bool enter(Vertex to, const Path& start, T weight) {
    const auto length = sum_upward<Length>(start.length, weight);
    if (length > bars_[to]) return true;
    walks_[to] = start.extended_to(length);
    bars_[to] = next_below(length);
    if (states_[to] != State::waiting) waiting_.push_back(to);
    states_[to] = State::waiting;
    return claims_[to] != kNoPath<T> && claims_[to] - length <= tolerance_.at(claims_[to]);
  }

  // Climbs from `end` to a vertex that is done, and adds the weights on the way back down. Returns
  // a vertex at which that fails, or kNoVertex.
  Vertex measure_chain(Vertex source, Vertex end, MatrixView<const Vertex> predecessors) {
    waiting_.clear();
    Vertex from = end;
    while (states_[from] != State::done) {
      const Vertex above = predecessors(source, from);
      states_[from] = State::waiting;
      if (above < 0 || above >= n_ || claims_[above] == kNoPath<T>) return from;
      if (states_[above] == State::waiting) return from;  // A loop.
      waiting_.push_back(std::exchange(from, above));
    }
    for (; !waiting_.empty(); waiting_.pop_back()) {
      const Vertex to = waiting_.back();
      const auto edge =
          std::ranges::lower_bound(graph_[from], to, {}, &std::pair<Vertex, T>::first);
      if (edge == graph_[from].end() || edge->first != to) return to;
      routes_[to] = routes_[from].extended_to(routes_[from].length + edge->second);
      if (!tolerance_.allows(claims_[to], routes_[to].length)) return to;
      states_[to] = State::done;
      from = to;
    }
    return kNoVertex;
  }

  static Length next_below(Length length) {
    if constexpr (std::is_integral_v<T>) {
      return length - 1;
    } else {
      return std::nextafter(length, -kNoPath<Length>);
    }
  }

  const Neighbours<T>& graph_;
  Tolerance<T> tolerance_;
  Vertex n_;
  std::vector<T> claims_;
  std::vector<Path> walks_;
  std::vector<Path> routes_;  // By the predecessors.
  std::vector<Length> bars_;  // The greatest length with which the walk may enter a vertex.
  std::vector<State> states_;
  std::vector<Vertex> current_;
  std::vector<Vertex> waiting_;
};

}  // namespace pivotry::paths
