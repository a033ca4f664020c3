#include "lp/barrier/face.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace pivotry::lp::barrier {

Face::Face(Resident& memory, Vectors& vectors)
    : memory_(memory),
      v_(vectors),
      kinds_(v_.nodes),
      values_(memory.fetch(v_.point.value, v_.nodes)),
      bounds_(fetch(v_.bound)),
      slacks_(fetch(v_.point.slack)) {
  memory.copy(kinds_.data(), v_.kind, v_.nodes);
  const Pair multipliers = fetch(v_.point.multiplier);
  for (int k = 0; k < v_.nodes; ++k) {
    kinds_[k].for_each_bound([&](int b, double) {
      if (multipliers[b][k] < slacks_[b][k]) return;
      values_[k] = bounds_[b][k];
      kinds_[k].bits = (kinds_[k].bits & Kind::kRow) | Kind::kFixed;
    });
  }
}

Face::Pair Face::fetch(const double* const (&arrays)[2]) const {
  return {memory_.fetch(arrays[0], v_.nodes), memory_.fetch(arrays[1], v_.nodes)};
}

// Each slack costs a random 1 to 4 at its present size. So the objective is bounded, and with those
// prices as its multipliers the point is feasible and central.
Start Face::pose(Start start) {
  std::minstd_rand random;  // Always seeded alike, so that runs repeat.
  std::vector<double> costs(v_.nodes);
  std::vector<double> unknowns(v_.nodes);
  Pair multipliers = {costs, costs};
  double logs = 0;
  start = {.bound_size = start.bound_size};
  for (int k = 0; k < v_.nodes; ++k) {
    kinds_[k].for_each_bound([&](int b, double sign) {
      const double price = 1 + 3 * static_cast<double>(random()) / std::minstd_rand::max();
      costs[k] += sign * (multipliers[b][k] = price / slacks_[b][k]);
      logs += std::log(slacks_[b][k]);
      ++start.pairs;
    });
    start.cost_size = std::max(start.cost_size, std::abs(costs[k]));
    unknowns[k] = kinds_[k].is_row() ? 0 : values_[k];
  }
  start.slack = std::exp(logs / std::max(start.pairs, 1.0));
  start.stiffness = 1 / (start.slack * start.slack);

  memory_.copy(v_.kind, kinds_.data(), v_.nodes);
  memory_.copy(v_.cost, costs.data(), v_.nodes);
  memory_.copy(v_.point.value, values_.data(), v_.nodes);
  memory_.copy(v_.point.unknown, unknowns.data(), v_.nodes);
  for (const int b : {0, 1}) memory_.copy(v_.point.multiplier[b], multipliers[b].data(), v_.nodes);
  return start;
}

// In units of a slack's first size, one of it and its multiplier has gone to zero.
std::vector<double> Face::vertex() const {
  std::vector<double> values = memory_.fetch(v_.point.value, v_.nodes);
  const Pair slacks = fetch(v_.point.slack);
  const Pair multipliers = fetch(v_.point.multiplier);
  for (int k = 0; k < v_.nodes; ++k) {
    kinds_[k].for_each_bound([&](int b, double) {
      const double unit = slacks_[b][k];
      if (slacks[b][k] / unit < std::min(multipliers[b][k] * unit, 1e-5)) values[k] = bounds_[b][k];
    });
  }
  return values;
}

}  // namespace pivotry::lp::barrier
