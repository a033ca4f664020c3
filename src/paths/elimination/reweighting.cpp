#include "paths/elimination/reweighting.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "paths/graph/min_plus.hpp"
#include "paths/graph/negative_cycle.hpp"

namespace pivotry::paths::elimination {
namespace {

// As in floyd/cycles.hpp: a lap must cost more than n sums can round by.
template <class T>
bool may_have_light_cycle(const SparseGraph<T>& graph, double depth, const Progress& progress) {
  const double toll = 4.0 * graph.order() * std::numeric_limits<T>::epsilon() * depth;
  const SparseGraph<double> lighter(graph.order(), [&](auto take) {
    for (Vertex from = 0; from < graph.order(); ++from)
      graph.for_each_arc(
          from, [&](Vertex to, T weight) { take(from, to, static_cast<double>(weight) - toll); });
  });
  return !find_rounded_potentials(lighter, progress).cycle.empty();
}

}  // namespace

template <class T>
Reweighting<T>::Reweighting(const SparseGraph<T>& graph, const Progress& progress) {
  const auto has_arc = [&](auto test) { return std::ranges::any_of(graph.arcs(), test); };
  Potentials<long double> found;
  if (has_arc([](const Arc<T>& arc) { return arc.weight < 0; })) {
    found = find_rounded_potentials(graph, progress);
    negative_cycle = std::move(found.cycle);
    if (!negative_cycle.empty()) return;
    depth = -static_cast<double>(std::ranges::min(found.values));
  }

  // An eighth of the range leaves room for two paths and their potentials.
  const double room = static_cast<double>(kTooFar<T>) / 8;
  may_be_long = !(longest_path_bound(graph) < room);
  const auto is_heavy = [&](const Arc<T>& arc) {
    return static_cast<double>(arc.weight) >= 4 * room - depth;
  };
  if (may_be_long && (std::is_floating_point_v<T> || depth >= room || has_arc(is_heavy))) {
    obstacle = kTooLong;
  } else if (depth > 0 && sums_are_exact(graph)) {
    potentials.assign(found.values.begin(), found.values.end());
  } else if constexpr (std::is_floating_point_v<T>) {
    if (depth > 0 && may_have_light_cycle(graph, depth, progress))
      obstacle = "it has negative weights, and a cycle that rounding could make negative";
  }
}

#define PIVOTRY_INSTANTIATE(T) template struct Reweighting<T>;
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::elimination
