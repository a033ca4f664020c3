// Bellman-Ford, by which the default check of dijkstra solves its sampled sources. It reads the
// caller's edges, so it shares nothing with the searches, not even their graph.
//
// Bellman, "On a routing problem", 1958.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "paths/graph/long_sum.hpp"
#include "paths/graph/min_plus.hpp"
#include "pivotry/error.hpp"

namespace pivotry::paths {

/// The distances from `source`, kept between kTooLow and kTooFar. Progress is only asked whether to
/// go on, with the fraction 0.
template <class T>
std::vector<Wide<T>> bellman_ford(std::span<const Edge<T>> edges, Vertex n, Vertex source,
                                  const Progress& progress) {
  using Sum = LongSum<T>;
  const Sum unreached = static_cast<Sum>(kTooFar<T>) * n * 2;
  std::vector<Sum> lengths(n, unreached);
  lengths[source] = 0;

  bool lowered = true;
  const auto relax = [&](const Edge<T>& edge) {
    if (edge.weight == kNoPath<T> || lengths[edge.from] == unreached) return;
    if (lengths[edge.from] + edge.weight >= lengths[edge.to]) return;
    const Sum length = sum_upward<Sum>(lengths[edge.from], edge.weight);
    lowered |= length < lengths[edge.to];
    lengths[edge.to] = length;
  };
  // Sweeps go back and forth, so that edges listed along a path suit them in either order.
  for (Vertex sweep = 0; sweep < n && lowered; ++sweep) {
    if (progress && !progress(0)) throw Cancelled();
    lowered = false;
    if (sweep % 2 == 0) {
      std::for_each(edges.begin(), edges.end(), relax);
    } else {
      std::for_each(edges.rbegin(), edges.rend(), relax);
    }
  }

  std::vector<Wide<T>> distances(n);
  std::ranges::transform(lengths, distances.begin(), [&](Sum length) {
    if (length == unreached) return kNoPath<Wide<T>>;
    return static_cast<Wide<T>>(std::clamp<Sum>(length, kTooLow<Wide<T>>, kTooFar<Wide<T>>));
  });
  return distances;
}

}  // namespace pivotry::paths
