#include "lp/simplex/phases.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "pivotry/error.hpp"
namespace pivotry::lp {
namespace {

constexpr double kNegligible = 1e-9;
constexpr double kSmallestPivot = 1e-7;
// When only barred variables are left, both are divided by this, at most so many times.
constexpr double kRelaxation = 30;
constexpr int kMostRelaxations = 3;
// A pivot that makes the basis singular and a repair that undoes it can take turns for ever.
constexpr int kMostRepairs = 100;

// Refreshing takes a few extended products with A. This many iterations make that a small share,
// even where each touches only a few rows.
Index refresh_interval(const Program& program) {
  return 256 + program.rows() / 8 +
         2 * program.matrix.view().entries() / std::max(program.variables(), 1);
}

}  // namespace

Phases::Phases(const Program& program, Steps& steps, Vertex& vertex, Claims& claims,
               const Options& options, Clock::time_point start)
    : steps_(steps),
      vertex_(vertex),
      program_(program),
      claims_(claims),
      options_(options),
      start_(start),
      perturbation_(vertex.state()) {}

Outcome Phases::run(Phase phase, double tolerance) {
  phase_ = phase;
  rules_ = {tolerance, tolerance, kNegligible, kSmallestPivot};
  perturbation_size_ = 5 * tolerance;
  relaxations_ = 0;
  refreshed_at_ = iterations_;
  lift_bars();
  restore_feasibility();
  perturb();
  last_objective_ = vertex_.objective();
  report();

  const Method method = phase == Phase::primal ? Method::primal : Method::dual;
  while (true) {
    // With no iterations left, a run of none still tells whether the phase has finished.
    const std::optional<Outcome> limit = reached_limit();
    const Index left = std::min(options_.iteration_limit, allowed_) - iterations_;
    const Index due = refreshed_at_ + refresh_interval(program_) - iterations_;
    rules_.iterations =
        limit ? 0 : static_cast<int>(std::min<Index>({left, due, steps_.iterations_per_run()}));
    const Run run = vertex_.iterate(method, rules_);
    if (limit && run.stop == Stop::none) return *limit;
    iterations_ += run.iterations;
    if (run.iterations > 0) report();
    // Phase 1's objective is minus the sum of the dual infeasibilities. What is left once that is
    // as small as the perturbation, shifts remove.
    if (phase == Phase::dual_1 && vertex_.objective() > -100 * tolerance) return Outcome::finished;
    if (const std::optional<Outcome> outcome = respond(run)) return *outcome;
  }
}

bool Phases::follow(const Edge& edge) {
  if (reached_limit() == Outcome::limit) return false;
  ++iterations_;
  vertex_.state().place[edge.entering] = Place::basic;
  vertex_.state().place[edge.leaving] = edge.leaves_for;
  vertex_.invert();
  recompute();
  return true;
}

std::optional<Outcome> Phases::reached_limit() const {
  const std::chrono::duration<double> elapsed = Clock::now() - start_;
  if (iterations_ >= options_.iteration_limit || elapsed.count() >= options_.time_limit_seconds) {
    return Outcome::limit;
  }
  if (iterations_ >= allowed_ || vertex_.repairs() > kMostRepairs) return Outcome::gave_up;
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
      bar(run.variable);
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
      if (!has_bars_ || relaxations_++ == kMostRelaxations) return Outcome::finished;
      rules_.negligible /= kRelaxation;
      rules_.smallest_pivot /= kRelaxation;
      lift_bars();
      break;
  }
  return std::nullopt;
}

std::optional<Outcome> Phases::prove_unblocked(int variable) {
  if (phase_ == Phase::primal) {
    if (auto ray = claims_.ray(variable)) {
      ray_ = std::move(*ray);
      return Outcome::has_ray;
    }
    if (lacks_bounds_) return Outcome::gave_up;
  } else if (phase_ == Phase::dual_2) {
    if (auto proof = claims_.infeasible(variable)) {
      proof_ = std::move(*proof);
      return Outcome::infeasible;
    }
  }
  bar(variable);
  return std::nullopt;
}

void Phases::recompute() {
  const auto compute = [&] {
    const bool values_settled = vertex_.compute_values();
    return vertex_.compute_reduced_costs() && values_settled;
  };
  if (compute() || vertex_.is_fresh()) return;
  vertex_.invert();
  compute();
}

void Phases::restore_feasibility() {
  if (phase_ == Phase::primal) {
    perturbation_.shift_bounds(rules_.primal_tolerance);
    std::fill_n(vertex_.state().reference, program_.variables(), 1.0);
    return;
  }
  // Values that do not settle are found out by the next refresh.
  if (perturbation_.flip_boxed(rules_.dual_tolerance)) std::ignore = vertex_.compute_values();
  perturbation_.shift_costs(rules_.dual_tolerance);
}

void Phases::refresh() {
  if (iterations_ > refreshed_at_) {
    lift_bars();
    rules_.negligible = kNegligible;
    rules_.smallest_pivot = kSmallestPivot;
    relaxations_ = 0;
  }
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
  constexpr double kLargestSize = 1e-4;
  double objective = vertex_.objective();
  const double change = objective - last_objective_;
  if ((phase_ == Phase::primal ? -change : change) <= 1e-12 * (1 + std::abs(last_objective_))) {
    perturb();
    perturbation_size_ = std::min(2 * perturbation_size_, kLargestSize);
    objective = vertex_.objective();
  }
  last_objective_ = objective;
}

void Phases::bar(int variable) {
  vertex_.state().barred[variable] = true;
  has_bars_ = true;
}

void Phases::lift_bars() {
  std::fill_n(vertex_.state().barred, program_.variables(), false);
  has_bars_ = false;
}

void Phases::report() const {
  if (!options_.progress) return;
  Iterate iterate{iterations_, phase_, vertex_.objective()};
  if (phase_ != Phase::dual_1) {
    iterate.objective = iterate.objective * program_.objective_unit + program_.constant;
  }
  iterate.infeasibility = phase_ == Phase::primal
                              ? vertex_.dual_infeasibility(rules_.dual_tolerance).sum
                              : vertex_.primal_infeasibility(rules_.primal_tolerance).sum;
  if (!options_.progress(iterate)) throw Cancelled();
}

}  // namespace pivotry::lp
