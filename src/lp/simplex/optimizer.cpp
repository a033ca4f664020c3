#include "lp/simplex/optimizer.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace pivotry::lp {
namespace {

// Removing one method's perturbation leaves work for the other, and so on.
constexpr int kMostRounds = 8;
// A perturbation leaves dual infeasibilities of up to about this many tolerances. They are quicker
// shifted away, and then removed by the primal method, than by dual phase 1.
constexpr double kShiftableTolerances = 1e4;
// In dual phase 1, a free variable's wide box drives it into the basis.
constexpr double kFreeBox = 1000;

}  // namespace

void Optimizer::load(double cutoff) {
  cutoff_ = cutoff;
  phases_.set_lacks_bounds(cutoff != kInfinity);
  restore_costs_and_bounds();
  phases_.recompute();
}

Outcome Optimizer::run(double tolerance) {
  remove_perturbation();
  for (int round = 0; round < kMostRounds && !is_optimal(tolerance); ++round) {
    const Index before = phases_.iterations();
    const Outcome outcome = run_phases(tolerance);
    if (outcome == Outcome::infeasible) return outcome;
    remove_perturbation();
    if (outcome == Outcome::limit || outcome == Outcome::gave_up) return outcome;

    const bool has_stalled = outcome == Outcome::finished && phases_.iterations() == before;
    if (has_stalled && round > 0) break;
  }
  return Outcome::finished;
}

bool Optimizer::is_optimal(double tolerance) const {
  return vertex_.primal_infeasibility(tolerance).count == 0 &&
         vertex_.dual_infeasibility(tolerance).count == 0;
}

Phase Optimizer::first_phase(double tolerance) const {
  const bool is_first = phases_.iterations() == 0;
  const double unboxed = unboxed_dual_infeasibility();
  // From a cold start that flips make dual feasible, the dual's long steps are much faster.
  if (is_first && start_ == Start::cold && unboxed <= tolerance) return Phase::dual_2;
  if (vertex_.primal_infeasibility(tolerance).count == 0) return Phase::primal;
  const double shiftable = is_first ? tolerance : kShiftableTolerances * tolerance;
  return unboxed > shiftable ? Phase::dual_1 : Phase::dual_2;
}

// The largest that no bound flip removes.
double Optimizer::unboxed_dual_infeasibility() const {
  double largest = 0;
  for (int j = 0; j < s_.variables; ++j) {
    if (std::isinf(s_.upper[j] - s_.lower[j])) {
      largest = std::max(largest, s_.dual_infeasibility(j));
    }
  }
  return largest;
}

Outcome Optimizer::run_phases(double tolerance) {
  const Phase first = first_phase(tolerance);
  if (first == Phase::primal) return phases_.run(Phase::primal, tolerance);

  Outcome outcome = first == Phase::dual_1 ? run_dual_phase_1(tolerance) : Outcome::finished;
  if (outcome == Outcome::finished) outcome = phases_.run(Phase::dual_2, tolerance);
  if (outcome != Outcome::finished) return outcome;

  // The primal method follows at once, in case the dual could not remove every violation.
  remove_perturbation();
  if (vertex_.dual_infeasibility(tolerance).count == 0) return Outcome::finished;
  return phases_.run(Phase::primal, tolerance);
}

// The subproblem approach: minimises the sum of the dual infeasibilities, and lets no new one
// arise. That is the same program with each finite bound moved to 0, and each infinite one to ±1
// where the variable is dual infeasible, so that a flip mends it.
Outcome Optimizer::run_dual_phase_1(double tolerance) {
  for (int j = 0; j < s_.variables; ++j) {
    double box = std::isinf(s_.lower[j]) && std::isinf(s_.upper[j]) ? kFreeBox : 1;
    if (s_.dual_infeasibility(j) <= tolerance) box = kInfinity;
    s_.lower[j] = std::isinf(s_.lower[j]) ? -box : 0;
    s_.upper[j] = std::isinf(s_.upper[j]) ? box : 0;
    s_.place_at_bound(j);
  }
  std::ignore = vertex_.compute_values();
  const Outcome outcome = phases_.run(Phase::dual_1, tolerance);
  remove_perturbation();
  return outcome;
}

// Returns whether any changed. Once there is a ray, only a feasible point is missing, so the costs
// become zero.
bool Optimizer::restore_costs_and_bounds() {
  bool changed = false;
  const auto restore = [&](double& working, double original) {
    changed |= std::exchange(working, original) != original;
  };
  for (int j = 0; j < s_.variables; ++j) {
    restore(s_.cost[j], phases_.has_ray() ? 0 : program_.cost[j]);
    restore(s_.lower[j], program_.lower[j] <= -cutoff_ ? -kInfinity : program_.lower[j]);
    restore(s_.upper[j], program_.upper[j] >= cutoff_ ? kInfinity : program_.upper[j]);
    s_.place_at_bound(j);
  }
  return changed;
}

void Optimizer::remove_perturbation() {
  if (restore_costs_and_bounds()) phases_.recompute();
}

}  // namespace pivotry::lp
