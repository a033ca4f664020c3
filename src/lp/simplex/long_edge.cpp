#include "lp/simplex/long_edge.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "lp/check/check.hpp"

namespace pivotry::lp {
namespace {

// A sum of this share of its terms may be no more than the rounding of the model's numbers.
constexpr double kNoise = 1e-14;
// Refinement leaves this much in place of a zero.
constexpr double kDust = 1e-22;
constexpr std::size_t kMostTried = 4;

// Those whose dual infeasibility is more than the rounding of the terms that make it up, the
// largest first.
std::vector<int> suspects(const Program& program, const State& s) {
  const int n = program.columns();
  std::vector<int> found;
  for (int j = 0; j < s.variables; ++j) {
    if (s.dual_infeasibility(j) <= kDust) continue;
    double terms = std::abs(s.cost[j]);
    if (j < n) {
      program.matrix.view().for_each(
          j, [&](int i, double value) { terms += std::abs(value * s.reduced[n + i]); });
    }
    if (s.dual_infeasibility(j) > kNoise * terms) found.push_back(j);
  }
  std::ranges::stable_sort(found, std::greater{}, [&](int j) { return s.dual_infeasibility(j); });
  found.resize(std::min(found.size(), kMostTried));
  return found;
}

std::optional<Edge> edge_if_long(const Program& program, Vertex& vertex, int entering) {
  const State& s = vertex.state();
  std::vector<double> direction(s.variables);
  direction[entering] = s.reduced[entering] < 0 ? 1 : -1;
  vertex.refine_primal(direction);

  const std::vector<double> values = vertex.values();
  Edge edge{entering};
  double length = kInfinity;
  Extended slope = 0;
  double terms = 0;
  for (int j = 0; j < s.variables; ++j) {
    const double rate = direction[j];
    if (std::abs(rate) <= kDust) continue;
    slope += Extended{s.cost[j]} * rate;
    terms += std::abs(s.cost[j] * rate);
    const double room = ((rate > 0 ? s.upper[j] : s.lower[j]) - values[j]) / rate;
    if (!(room < length)) continue;
    length = room;
    edge = {entering, j, rate > 0 ? Place::at_upper : Place::at_lower};
  }
  const auto fall = static_cast<double>(-slope);
  const double unit = std::abs(program.objective_unit);
  const bool matters = fall > kNoise * terms &&
                       fall * length * unit > kGapLimit * (1 + std::abs(vertex.objective()) * unit);
  return matters ? std::optional(edge) : std::nullopt;
}

}  // namespace

std::optional<Edge> find_long_edge(const Program& program, Vertex& vertex) {
  for (const int j : suspects(program, vertex.state())) {
    if (const std::optional<Edge> edge = edge_if_long(program, vertex, j)) return edge;
  }
  return std::nullopt;
}

}  // namespace pivotry::lp
