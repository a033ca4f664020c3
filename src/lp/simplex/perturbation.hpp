// Perturbation and shifting of the costs and bounds that the iterations work with. Perturbation
// breaks the ties of a degenerate model, and shifts give a method the feasibility that it starts
// from. Neither outlives its phase.
#pragma once

#include <random>

#include "lp/simplex/state.hpp"

namespace pivotry::lp {

class Perturbation {
 public:
  explicit Perturbation(const State& state) : s_(state) {}

  /// Moves each nonbasic reduced cost away from zero, by about `size` relative to its cost.
  void spread_costs(double size);
  /// Moves the basic variables' bounds apart, by about `size` relative to each.
  void widen_bounds(double size);

  /// Each variable that is dual infeasible goes to its other bound. Returns whether any had one.
  bool flip_boxed(double tolerance);
  /// Shifts the costs of those that are still dual infeasible, to just inside.
  void shift_costs(double tolerance);
  /// Shifts the bounds that basic variables violate, to just beyond them.
  void shift_bounds(double tolerance);

 private:
  // Between 1 and 2.
  double draw() { return 1 + static_cast<double>(random_()) / std::minstd_rand::max(); }

  const State& s_;
  std::minstd_rand random_;  // Always seeded alike, so that runs repeat.
};

}  // namespace pivotry::lp
