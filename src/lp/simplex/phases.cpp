#include "lp/simplex/phases.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace pivotry::lp {
namespace {

constexpr double kNegligible = 1e-9;
constexpr double kSmallestPivot = 1e-7;
constexpr double kRoundingsInPivot = 16;
// When only rejected variables are left, both are divided by this, at most so many times.
constexpr double kRelaxation = 30;
constexpr int kMostRelaxations = 3;
// A pivot that makes the basis singular and a repair that undoes it can take turns for ever.
constexpr int kMostRepairs = 100;

// A perturbation starts at this many tolerances. It doubles, up to the largest, whenever the
// objective gains no more than kStalled of itself between two refreshes.
constexpr double kFirstPerturbation = 5;
constexpr double kLargestPerturbation = 1e-4;
constexpr double kStalled = 1e-12;
// Phase 1's objective is minus the sum of the dual infeasibilities. Within this many tolerances of
// zero it is as small as the perturbation, and shifts remove the rest.
constexpr double kPhase1Remainder = 100;

// Refreshing takes a few products with A. This many iterations make that a small share,
// even where each touches only a few rows.
Index refresh_interval(const Program& program) {
  return 256 + program.rows() / 8 +
         2 * program.matrix.view().entries() / std::max(program.variables(), 1);
}

// The dual method solves each degenerate face to the optimum of its perturbation. In a large model
// that takes thousands of pivots, unless the perturbation is large enough to merge the faces.
double first_perturbation(const Program& program, Phase phase) {
  const int size = std::min(program.rows(), program.columns());
  const double growth = phase == Phase::dual_2 ? std::clamp(size / 500.0, 1.0, 100.0) : 1;
  return growth * kFirstPerturbation * kTolerance;
}

// Steps that nothing seems to limit, and that prove nothing, show that double is out of its depth.
int most_false_alarms(const Program& program) {
  return 20 + program.rows() / 16;
}

}  // namespace

Phases::Phases(const Program& program, Steps& steps, Vertex& vertex, Prover& prover, Limits& limits,
               double rounding)
    : steps_(steps),
      vertex_(vertex),
      program_(program),
      prover_(prover),
      limits_(limits),
      rounding_(rounding),
      perturbation_(vertex.state()) {}

Outcome Phases::run(Phase phase) {
  phase_ = phase;
  rules_ = {.primal_tolerance = kTolerance, .dual_tolerance = kTolerance};
  perturbation_size_ = first_perturbation(program_, phase);
  refreshed_at_ = iterations_;
  reset_pivot_tolerances();
  restore_feasibility();
  perturb();
  last_objective_ = vertex_.objective();
  report();

  const Iteration kind = phase == Phase::primal ? Iteration::primal : Iteration::dual;
  while (true) {
    // With no iterations left, a run of none still tells whether the phase has finished.
    const std::optional<Outcome> limit = reached_limit();
    const Index left = std::min(limits_.iterations_left(), allowed_ - iterations_);
    const Index due = refreshed_at_ + refresh_interval(program_) - iterations_;
    rules_.iterations =
        limit ? 0 : static_cast<int>(std::min<Index>({left, due, steps_.iterations_per_run()}));
    const Run run = vertex_.iterate(kind, rules_);
    if (limit && run.stop == Stop::none) return *limit;
    iterations_ += run.iterations;
    limits_.count(run.iterations, run.seconds);
    if (run.iterations > 0) report();
    if (phase == Phase::dual_1 && vertex_.objective() > -kPhase1Remainder * kTolerance) {
      return Outcome::finished;
    }
    if (const std::optional<Outcome> outcome = respond(run)) return *outcome;
  }
}

std::optional<Outcome> Phases::reached_limit() const {
  if (limits_.is_reached()) return Outcome::limit;
  if (iterations_ >= allowed_ || vertex_.repairs() > kMostRepairs ||
      false_alarms_ > most_false_alarms(program_)) {
    return Outcome::gave_up;
  }
  return std::nullopt;
}

// No end is believed until it is seen again on recomputed values.
std::optional<Outcome> Phases::respond(const Run& run) {
  const bool stale = iterations_ > refreshed_at_;
  switch (run.stop) {
    case Stop::none:
      if (iterations_ - refreshed_at_ < refresh_interval(program_)) break;
      refresh();
      perturb_if_stalled();
      break;
    case Stop::inaccurate:
      reinvert();
      break;
    case Stop::small_pivot:
      // The pivot may be no more than the rounding of coarse data, in which case nothing blocks.
      if (rounding_ > kNegligible) return prove_unblocked(run.variable);
      reject(run.variable);
      break;
    case Stop::unblocked:
      if (!stale) return prove_unblocked(run.variable);
      refresh();
      break;
    case Stop::finished:
      if (stale) {
        refresh();
        break;
      }
      if (!has_rejected_ || relaxations_ == kMostRelaxations) return Outcome::finished;
      relax_pivot_tolerances();
      break;
  }
  return std::nullopt;
}

std::optional<Outcome> Phases::prove_unblocked(int variable) {
  if (phase_ == Phase::primal) {
    const Finding finding = prover_.try_column(variable, vertex_.state().reduced[variable] < 0);
    if (finding == Finding::proved) return Outcome::changed;
    if (finding == Finding::nothing && lacks_bounds_) return Outcome::gave_up;
    false_alarms_ += static_cast<int>(finding == Finding::nothing);
  } else if (phase_ == Phase::dual_2) {
    const Finding finding = prover_.try_row(variable);
    if (finding == Finding::proved) return Outcome::infeasible;
    if (finding == Finding::allowed) return Outcome::changed;
    ++false_alarms_;
  }
  reject(variable);
  return std::nullopt;
}

void Phases::recompute() {
  const auto compute = [&] {
    const bool values_converged = vertex_.compute_values();
    return vertex_.compute_reduced_costs() && values_converged;
  };
  if (compute() || vertex_.is_fresh()) return;
  vertex_.invert();
  compute();
}

void Phases::restore_feasibility() {
  if (phase_ == Phase::primal) {
    perturbation_.shift_bounds(rules_.primal_tolerance);
    std::fill_n(vertex_.state().devex_weights, program_.variables(), 1.0);
    return;
  }
  // Values that do not converge are found out by the next refresh.
  if (perturbation_.flip_boxed(rules_.dual_tolerance)) std::ignore = vertex_.compute_values();
  perturbation_.shift_costs(rules_.dual_tolerance);
}

void Phases::refresh() {
  if (iterations_ > refreshed_at_) reset_pivot_tolerances();
  refreshed_at_ = iterations_;
  recompute();
  restore_feasibility();
}

void Phases::reinvert() {
  vertex_.invert();
  refresh();
}

void Phases::perturb() {
  if (phase_ == Phase::primal) {
    perturbation_.widen_bounds(perturbation_size_);
  } else {
    perturbation_.spread_costs(perturbation_size_);
  }
}

void Phases::perturb_if_stalled() {
  double objective = vertex_.objective();
  const double change = objective - last_objective_;
  if ((phase_ == Phase::primal ? -change : change) <= kStalled * (1 + std::abs(last_objective_))) {
    perturb();
    perturbation_size_ = std::min(2 * perturbation_size_, kLargestPerturbation);
    objective = vertex_.objective();
  }
  last_objective_ = objective;
}

void Phases::reject(int variable) {
  vertex_.state().rejected[variable] = true;
  has_rejected_ = true;
}

void Phases::clear_rejections() {
  std::fill_n(vertex_.state().rejected, program_.variables(), false);
  has_rejected_ = false;
}

void Phases::relax_pivot_tolerances() {
  ++relaxations_;
  rules_.negligible /= kRelaxation;
  rules_.smallest_pivot /= kRelaxation;
  clear_rejections();
}

void Phases::reset_pivot_tolerances() {
  relaxations_ = 0;
  rules_.negligible = kNegligible;
  rules_.smallest_pivot = std::max(kSmallestPivot, kRoundingsInPivot * rounding_);
  clear_rejections();
}

void Phases::report() {
  if (!limits_.wants_reports()) return;
  double objective = vertex_.objective();
  if (phase_ != Phase::dual_1) objective = objective * program_.objective_unit + program_.constant;
  const Infeasibility left = phase_ == Phase::primal ? vertex_.dual_infeasibility(kTolerance)
                                                     : vertex_.primal_infeasibility(kTolerance);
  limits_.report(phase_, zoomed_objective_.value_or(objective), left.sum);
}

}  // namespace pivotry::lp
