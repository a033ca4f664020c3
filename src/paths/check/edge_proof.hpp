// The proof of one row that a search has found, in time linear in the graph.
//
// No edge can be relaxed, so no distance is too long. Tight edges, those with d(u) + w = d(v), lead
// from the source to every vertex that has a distance, so none is too short. A search's distances
// are sums in T along its tree, so its edges are tight to the last bit. The proof reads the
// caller's edges, and shares nothing with the search, not even its graph.
//
// McConnell, Mehlhorn, Näher and Schweitzer, "Certifying algorithms", 2011.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "paths/check/tolerance.hpp"
#include "paths/graph/min_plus.hpp"

namespace pivotry::paths {

template <class T>
class EdgeProof {
 public:
  /// `predecessors` may be empty. Otherwise only their edges count as tight, which proves them too.
  /// No distance is below −depth. If that is zero, not even rounding may relax an edge.
  EdgeProof(std::span<const Edge<T>> edges, Vertex source, std::span<const T> distances,
            std::span<const Vertex> predecessors, double depth)
      : edges_(edges),
        source_(source),
        distances_(distances),
        predecessors_(predecessors),
        n_(static_cast<Vertex>(distances.size())),
        tolerance_(depth > 0 ? n_ : 0, depth),
        attained_(n_, 0) {}

  [[nodiscard]] static double bytes(Index n, Index edges) {
    return static_cast<double>(n) * (sizeof(Index) + sizeof(Vertex) + 2) +
           static_cast<double>(edges) * sizeof(Link);
  }

  /// A vertex whose distance or predecessor is wrong, or kNoVertex. Call it once.
  Vertex wrong_vertex() {
    if (distances_[source_] != 0 || has_predecessor(source_)) return source_;
    if (tolerance_.absolute == 0 && holds_by_induction()) return kNoVertex;
    std::ranges::fill(attained_, 0);
    const bool is_relaxed = link_tight_edges();
    spread_from_source();
    if (const Vertex vertex = first_unfounded(); vertex != kNoVertex) return blame(vertex);
    return is_relaxed ? kNoVertex : blame(source_);
  }

 private:
  static constexpr Index kNoLink = -1;

  // The tight edges out of a vertex form a linked list.
  struct Link {
    Index next;
    Vertex to;
  };

  [[nodiscard]] bool has_predecessor(Vertex vertex) const {
    return !predecessors_.empty() && predecessors_[vertex] != kNoVertex;
  }

  [[nodiscard]] bool is_unfounded(Vertex vertex) const {
    return attained_[vertex] == 0 && (distances_[vertex] != kNoPath<T> || has_predecessor(vertex));
  }

  [[nodiscard]] Vertex first_unfounded() const {
    for (Vertex vertex = 0; vertex < n_; ++vertex) {
      if (is_unfounded(vertex)) return vertex;
    }
    return kNoVertex;
  }

  [[nodiscard]] T length_by(const Edge<T>& edge) const {
    return join(distances_[edge.from], edge.weight);
  }

  // The usual case, in one pass with no branch to mispredict: if each vertex has a tight edge from
  // a strictly nearer one, then such edges lead back to the source.
  bool holds_by_induction() {
    std::uint8_t* const attained = attained_.data();
    const std::span<const T> distances = distances_;
    const std::span<const Vertex> predecessors = predecessors_;
    bool is_relaxed = true;
    for (const auto [from, to, weight] : edges_) {
      const T length = join(distances[from], weight);
      bool supports = predecessors.empty() || predecessors[to] == from;
      supports &= length == distances[to];
      supports &= length != kNoPath<T>;
      supports &= distances[from] < length;
      attained[to] |= static_cast<std::uint8_t>(supports);
      is_relaxed &= length >= distances[to];
    }
    attained[source_] = 1;
    return is_relaxed && first_unfounded() == kNoVertex;
  }

  // Returns whether no edge can be relaxed.
  bool link_tight_edges() {
    first_links_.assign(n_, kNoLink);
    links_.reserve(edges_.size());  // Only the pages that are used are taken.
    bool is_relaxed = true;
    for (const Edge<T>& edge : edges_) {
      const T length = length_by(edge);
      if (length > distances_[edge.to] || length == kNoPath<T>) continue;
      if (length != distances_[edge.to]) {
        is_relaxed &= !tolerance_.refutes(length, distances_[edge.to]);
      } else if (predecessors_.empty() || predecessors_[edge.to] == edge.from) {
        links_.push_back({std::exchange(first_links_[edge.from], std::ssize(links_)), edge.to});
      }
    }
    return is_relaxed;
  }

  void spread_from_source() {
    std::vector<Vertex> queue;
    queue.reserve(n_);
    queue.push_back(source_);
    attained_[source_] = 1;
    for (std::size_t head = 0; head < queue.size(); ++head) {
      for (Index link = first_links_[queue[head]]; link != kNoLink; link = links_[link].next) {
        if (std::exchange(attained_[links_[link].to], 1) == 0) queue.push_back(links_[link].to);
      }
    }
  }

  // A wrong entry also cuts off the right ones beyond it. It is the one that a real path
  // undercuts, or else the one that no edge comes down to.
  [[nodiscard]] Vertex blame(Vertex suspect) const {
    std::vector<std::uint8_t> is_matched(n_, 0);
    for (const Link& link : links_) is_matched[link.to] = 1;
    for (const Edge<T>& edge : edges_) {
      if (!tolerance_.refutes(length_by(edge), distances_[edge.to])) continue;
      if (attained_[edge.from] != 0) return edge.to;
      is_matched[edge.to] = 1;
    }
    for (Vertex vertex = 0; vertex < n_; ++vertex) {
      if (is_unfounded(vertex) && is_matched[vertex] == 0) return vertex;
    }
    return suspect;
  }

  std::span<const Edge<T>> edges_;
  Vertex source_;
  std::span<const T> distances_;
  std::span<const Vertex> predecessors_;
  Vertex n_;
  Tolerance<T> tolerance_;
  std::vector<Index> first_links_;
  std::vector<Link> links_;
  std::vector<std::uint8_t> attained_;
};

}  // namespace pivotry::paths
