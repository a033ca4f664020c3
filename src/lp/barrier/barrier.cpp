// Mehrotra, "On the implementation of a primal-dual interior point method", 1992.
// Gondzio, "Multiple centrality corrections in a primal-dual method for linear programming", 1996.
#include "lp/barrier/barrier.hpp"

#include <algorithm>
#include <cmath>

#include "core/placement.hpp"
#include "lp/barrier/face.hpp"
#include "lp/crossover/crossover.hpp"

namespace pivotry::lp::barrier {
namespace {

// For each node: the model, the point, its residuals, the best one, and two directions with goals.
constexpr double kBytesOfNode = 1 + 8 * (3 + 6 + 2 + 1 + 2 * 8);

// An error below which the end is a few iterations away, or out of reach.
constexpr double kNear = 1e-6;

Variables allocate_variables(Resident& memory, int nodes) {
  const auto array = [&] { return memory.allocate<double>(nodes); };
  return {array(), array(), {array(), array()}, {array(), array()}};
}

}  // namespace

Barrier::Barrier(Context& context, const Program& program, const Analysis& analysis)
    : program_(program),
      memory_(core::Backend::of(context)),
      newton_(core::Backend::of(context), memory_, program, analysis,
              kBytesOfNode * program.variables()),
      v_(newton_.vectors()),
      work_(analysis.work),
      iteration_seconds_(analysis.work.iteration_seconds(core::Placement::processor_of(context))),
      correctors_(analysis.work.correctors(core::Placement::processor_of(context))),
      best_(memory_.allocate<double>(v_.nodes)) {
  const auto array = [&] { return memory_.allocate<double>(v_.nodes); };
  v_.point = allocate_variables(memory_, v_.nodes);
  v_.primal_residual = array();
  v_.dual_residual = array();
  for (Direction& direction : directions_)
    direction = {allocate_variables(memory_, v_.nodes), {{array(), array()}}};
  start_ = start(program, memory_, newton_, best_);
  newton_.run(Add{best_, v_.point.unknown, false});
  measure();
}

// A direction need not be much more accurate than the point is.
Ending Barrier::run(double tolerance, Limits& limits) {
  while (ending(tolerance) == Ending::none && !limits.is_reached()) {
    const double floor = std::max(tolerance / 10, 1e-4 * std::min(course_.error, 1e-2));
    allowed_ = {std::max(measured_.most[Measure::kPrimal] / 50, floor * primal_size()),
                std::max(measured_.most[Measure::kDual] / 50, floor * start_.cost_size)};
    iterate();
    ++iterations_;
    measure();
    limits.count(1, iteration_seconds_);
    const double objective =
        measured_.total[Measure::kPrimalObjective] * program_.objective_unit + program_.constant;
    limits.report(Phase::barrier, optimum_.value_or(objective), course_.error);
  }
  return ending(tolerance);
}

std::vector<double> Barrier::find_vertex(Limits& limits, double eagerness) {
  constexpr double kUsualIterations = 28;
  constexpr double kTolerance = 1e-11;
  if (course_.error > 10 * kNear) return {};
  Face face(memory_, v_);
  std::vector<bool> is_inside(v_.nodes);
  for (int k = 0; const int j : newton_.variables()) is_inside[j] = face.is_inside(k++);
  const double by_pushes =
      work_.push_seconds(crossover::count_pushes(program_.matrix.view(), is_inside));
  if (!(eagerness * by_pushes > kUsualIterations * iteration_seconds_)) return {};
  optimum_ =
      measured_.total[Measure::kPrimalObjective] * program_.objective_unit + program_.constant;
  start_ = face.pose(start_);
  course_ = {};
  measure();
  limits.allow(2 * kUsualIterations * iteration_seconds_);
  run(kTolerance, limits);
  limits.allow(kInfinity);
  if (course_.error > kNear) return {};
  const std::vector<double> of_nodes = face.vertex();
  std::vector<double> values(v_.nodes);
  for (int k = 0; const int j : newton_.variables()) values[j] = of_nodes[k++];
  return values;
}

// A loose bound says nothing of the values' size.
double Barrier::primal_size() const {
  return std::min(start_.bound_size, 1 + measured_.most[Measure::kValue]);
}

void Barrier::measure() {
  newton_.multiply(v_.point.unknown);
  measured_ = newton_.run(Measure());
  const auto& [total, most] = measured_;
  const double primal = total[Measure::kPrimalObjective];
  const double dual = total[Measure::kDualObjective];
  const double gap = std::max(std::abs(primal - dual), total[Measure::kProducts]);
  course_.error =
      std::max({most[Measure::kPrimal] / primal_size(), most[Measure::kDual] / start_.cost_size,
                gap / (1 + std::abs(primal) + std::abs(dual))});
  if (!std::isfinite(gap + total[Measure::kResiduals])) course_.error = kInfinity;
  note_gains();
}

// Far from the end the relative gap stays near 1, so its parts are followed.
void Barrier::note_gains() {
  course_.idle = course_.error < 0.85 * course_.best_error ? 0 : course_.idle + 1;
  if (course_.error < course_.best_error) {
    course_.best_error = course_.error;
    newton_.run(Add{best_, v_.point.unknown, false});
  }
  const std::array parts = {measured_.most[Measure::kPrimal], measured_.most[Measure::kDual],
                            measured_.total[Measure::kProducts]};
  for (std::size_t at = 0; at < parts.size() && course_.best_error >= kNear; ++at) {
    if (!(parts[at] < 0.7 * course_.marks[at]) || parts[at] < 1e-12) continue;
    course_.marks[at] = parts[at];
    course_.idle = 0;
  }
}

// A Farkas vector or a ray is a point whose objective is huge beside the costs and the bounds.
Ending Barrier::ending(double tolerance) const {
  constexpr double kHuge = 1e8;
  constexpr Index kMostIterations = 500;
  if (course_.best_error <= tolerance) return Ending::converged;
  if (std::isinf(course_.error)) return Ending::stalled;
  const auto& [total, most] = measured_;
  if (total[Measure::kDualObjective] >
      kHuge * primal_size() * (start_.cost_size + most[Measure::kDual]) +
          2 * std::max(total[Measure::kPrimalObjective], 0.0))
    return Ending::infeasible;
  if (-total[Measure::kPrimalObjective] >
      kHuge * start_.cost_size * (start_.bound_size + most[Measure::kPrimal]))
    return Ending::unbounded;
  const int patience = course_.best_error < kNear ? 5 : 25;
  return course_.idle >= patience || iterations_ >= kMostIterations ? Ending::stalled
                                                                    : Ending::none;
}

// The proximal terms slow the method down, so they grow only while the factor needs them.
void Barrier::iterate() {
  constexpr double kMostRegularisation = 1e4;
  while (!predict() && course_.regularisation < kMostRegularisation) course_.regularisation *= 100;
  correct();
  const Direction& direction = directions_[0];
  constexpr double kShare = 0.999;
  newton_.run(Advance{direction.changes, std::min(1.0, kShare * direction.primal_step),
                      std::min(1.0, kShare * direction.dual_step)});
  course_.regularisation = std::max(1.0, course_.regularisation / 3);
}

// Returns whether the factor is accurate enough.
bool Barrier::predict() {
  constexpr double kMostExcess = 100;
  damping_ = {.rho = 3e-11 * course_.regularisation * start_.stiffness,
              .delta = 1e-10 * course_.regularisation / start_.stiffness,
              .free_mu = 1e-2 * measured_.total[Measure::kProducts] / std::max(start_.pairs, 1.0),
              .usual_slack = start_.slack};
  newton_.factor(damping_);
  return find(directions_[0], {Aim::kPredictor}) < kMostExcess;
}

// A centrality corrector is kept if it lengthens the steps, and followed by another if by much.
void Barrier::correct() {
  if (start_.pairs == 0) return;
  auto& [current, trial] = directions_;
  const double products = measured_.total[Measure::kProducts];
  const double centring = std::clamp(std::pow(products_after(current) / products, 3), 1e-6, 1.0);
  const double mu = centring * products / start_.pairs;
  find(trial, {.stage = Aim::kCorrector, .mu = mu, .last = current.changes});
  std::swap(current, trial);

  const auto reach = [](const Direction& direction) {
    return std::min(direction.primal_step, 1.0) + std::min(direction.dual_step, 1.0);
  };
  const auto longer = [](double step) { return std::min(1.0, 1.5 * step + 0.1); };
  for (int round = 0; round < correctors_ && reach(current) < 1.8; ++round) {
    find(trial, {.stage = Aim::kCentrality,
                 .mu = mu,
                 .last = current.changes,
                 .last_goal = current.goal,
                 .primal_step = longer(current.primal_step),
                 .dual_step = longer(current.dual_step)});
    const double gain = reach(trial) / reach(current);
    if (gain > 1) std::swap(current, trial);
    if (!(gain > 1.02)) break;
  }
}

double Barrier::find(Direction& direction, Aim aim) {
  aim.damping = damping_;
  aim.goal = direction.goal;
  newton_.run(aim);
  const double excess = newton_.solve(direction.changes.unknown, allowed_);
  direction.sums =
      newton_.run(Derive{direction.changes, direction.goal, damping_, 1e4 * start_.stiffness});
  direction.primal_step = 1 / std::max(direction.sums.most[Derive::kPrimal], 0.5);
  direction.dual_step = 1 / std::max(direction.sums.most[Derive::kDual], 0.5);
  return excess;
}

double Barrier::products_after(const Direction& direction) const {
  const double primal = std::min(direction.primal_step, 1.0);
  const double dual = std::min(direction.dual_step, 1.0);
  const double* const terms = direction.sums.total;
  return measured_.total[Measure::kProducts] + primal * terms[Derive::kByPrimal] +
         dual * terms[Derive::kByDual] + primal * dual * terms[Derive::kByBoth];
}

Point Barrier::point_of(const double* unknowns) const {
  Point point{std::vector<double>(program_.columns()), std::vector<double>(program_.rows())};
  const std::vector<double> of_nodes = memory_.fetch(unknowns, v_.nodes);
  for (int k = 0; const int j : newton_.variables()) {
    const double unknown = std::isfinite(of_nodes[k]) ? of_nodes[k] : 0;
    if (j < program_.columns()) {
      point.x[j] = std::min(std::max(unknown, program_.lower[j]), program_.upper[j]);
    } else {
      point.duals[j - program_.columns()] = unknown;
    }
    ++k;
  }
  return point;
}

}  // namespace pivotry::lp::barrier
