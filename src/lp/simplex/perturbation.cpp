#include "lp/simplex/perturbation.hpp"

#include <cmath>

namespace pivotry::lp {
namespace {

// A nonbasic cost is in no other variable's reduced cost.
void add_to_cost(const State& state, int j, double change) {
  state.cost[j] += change;
  state.reduced[j] += change;
}

}  // namespace

void Perturbation::spread_costs(double size) {
  for (int j = 0; j < s_.variables; ++j) {
    const int direction = int{s_.can_move(j, 1)} - int{s_.can_move(j, -1)};
    if (direction != 0) add_to_cost(s_, j, direction * size * (1 + std::abs(s_.cost[j])) * draw());
  }
}

void Perturbation::widen_bounds(double size) {
  for (int i = 0; i < s_.rows; ++i) {
    const int j = s_.basic[i];
    if (s_.lower[j] == s_.upper[j]) continue;  // It leaves once, and never comes back.
    s_.lower[j] -= size * (1 + std::abs(s_.lower[j])) * draw();
    s_.upper[j] += size * (1 + std::abs(s_.upper[j])) * draw();
  }
}

bool Perturbation::flip_boxed(double tolerance) {
  bool flipped = false;
  for (int j = 0; j < s_.variables; ++j) {
    if (s_.dual_infeasibility(j) <= tolerance || std::isinf(s_.upper[j] - s_.lower[j])) continue;
    s_.place[j] = s_.reduced[j] < 0 ? Place::at_upper : Place::at_lower;
    flipped = true;
  }
  return flipped;
}

void Perturbation::shift_costs(double tolerance) {
  for (int j = 0; j < s_.variables; ++j) {
    if (s_.dual_infeasibility(j) <= tolerance) continue;
    const double inside = s_.place[j] == Place::at_zero ? 0 : tolerance * draw();
    add_to_cost(s_, j, -s_.reduced[j] - std::copysign(inside, s_.reduced[j]));
  }
}

void Perturbation::shift_bounds(double tolerance) {
  for (int i = 0; i < s_.rows; ++i) {
    const int j = s_.basic[i];
    const double excess = s_.excess(j, s_.values[i]);
    if (excess > tolerance) s_.upper[j] = s_.values[i] + tolerance * draw();
    if (excess < -tolerance) s_.lower[j] = s_.values[i] - tolerance * draw();
  }
}

}  // namespace pivotry::lp
