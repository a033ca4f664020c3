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
constexpr int kManyRows = 10'000;

}  // namespace

void Optimizer::load(Subproblem problem) {
  problem_ = std::move(problem);
  restore_costs_and_bounds();
  phases_.recompute();
}

Outcome Optimizer::run() {
  remove_perturbation();
  for (int round = 0; round < kMostRounds && !is_optimal(); ++round) {
    const Index before = phases_.iterations();
    const Outcome outcome = run_phases();
    if (outcome == Outcome::infeasible) return outcome;
    remove_perturbation();
    if (outcome != Outcome::finished) return outcome;

    const bool has_stalled = phases_.iterations() == before;
    if (has_stalled && round > 0) break;
  }
  return Outcome::finished;
}

bool Optimizer::is_optimal() const {
  return vertex_.primal_infeasibility(kTolerance).count == 0 &&
         vertex_.dual_infeasibility(kTolerance).count == 0;
}

Phase Optimizer::first_phase() const {
  const bool is_first = phases_.iterations() == 0;
  const double unboxed = unboxed_dual_infeasibility();
  // From a cold start that flips make dual feasible, the dual's long steps are much faster.
  if (is_first && start_ == Start::cold && unboxed <= kTolerance) return Phase::dual_2;
  // In a large model that is worth a short phase 1, even from a feasible point.
  if (is_first && start_ == Start::cold && s_.rows > kManyRows &&
      vertex_.dual_infeasibility(kTolerance).count < s_.variables / 10) {
    return Phase::dual_1;
  }
  if (vertex_.primal_infeasibility(kTolerance).count == 0) return Phase::primal;
  // Phase 1 would lose the nearly optimal point.
  if (start_ == Start::crossover) return Phase::dual_2;
  const double shiftable = is_first ? kTolerance : kShiftableTolerances * kTolerance;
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

Outcome Optimizer::run_phases() {
  const Phase first = first_phase();
  if (first == Phase::primal) return phases_.run(Phase::primal);

  Outcome outcome = first == Phase::dual_1 ? run_dual_phase_1() : Outcome::finished;
  if (outcome == Outcome::finished) outcome = phases_.run(Phase::dual_2);
  if (outcome != Outcome::finished) return outcome;

  // The primal method follows at once, in case the dual could not remove every violation.
  remove_perturbation();
  if (vertex_.dual_infeasibility(kTolerance).count == 0) return Outcome::finished;
  return phases_.run(Phase::primal);
}

// The subproblem approach: minimises the sum of the dual infeasibilities, and lets no new one
// arise. That is the same program with each finite bound moved to 0, and each infinite one to ±1
// where the variable is dual infeasible, so that a flip mends it.
Outcome Optimizer::run_dual_phase_1() {
  for (int j = 0; j < s_.variables; ++j) {
    double box = std::isinf(s_.lower[j]) && std::isinf(s_.upper[j]) ? kFreeBox : 1;
    if (s_.dual_infeasibility(j) <= kTolerance) box = kInfinity;
    s_.lower[j] = std::isinf(s_.lower[j]) ? -box : 0;
    s_.upper[j] = std::isinf(s_.upper[j]) ? box : 0;
    s_.place_at_bound(j);
  }
  std::ignore = vertex_.compute_values();
  const Outcome outcome = phases_.run(Phase::dual_1);
  remove_perturbation();
  return outcome;
}

// Returns whether any changed.
bool Optimizer::restore_costs_and_bounds() {
  bool changed = false;
  const auto restore = [&](double& working, double original) {
    changed |= std::exchange(working, original) != original;
  };
  for (int j = 0; j < s_.variables; ++j) {
    restore(s_.cost[j], problem_.cost[j]);
    restore(s_.lower[j], problem_.lower[j]);
    restore(s_.upper[j], problem_.upper[j]);
    s_.place_at_bound(j);
  }
  return changed;
}

void Optimizer::remove_perturbation() {
  if (restore_costs_and_bounds()) phases_.recompute();
}

}  // namespace pivotry::lp
