// Mehrotra, "On the implementation of a primal-dual interior point method", 1992.
// Gondzio, "Multiple centrality corrections in a primal-dual method for linear programming", 1996.
#include "lp/barrier/barrier.hpp"

#include <algorithm>
#include <cmath>

#include "core/placement.hpp"
#include "lp/barrier/face.hpp"
#include "lp/crossover/crossover.hpp"
#include "pivotry/error.hpp"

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

Barrier::Barrier(Context& context, const Program& program, const Analysis& analysis, Limits& limits)
    : program_(program),
      limits_(limits),
      memory_(core::Backend::of(context)),
      newton_(core::Backend::of(context), memory_, program, analysis,
              kBytesOfNode * program.variables(),
              [&limits] { return limits.ends_wait(Phase::barrier); }),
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
Ending Barrier::run(double tolerance) {
  while (ending(tolerance) == Ending::none && !limits_.is_reached()) {
    const double floor = std::max(tolerance / 10, 1e-4 * std::min(course_.error, 1e-2));
    allowed_ = {std::max(measured_.most[Measure::kPrimal] / 50, floor * primal_size()),
                std::max(measured_.most[Measure::kDual] / 50, floor * dual_size())};
    try {
      iterate();
    } catch (const Cancelled&) {
      if (!limits_.ends_solve()) throw;
      break;
    }
    ++iterations_;
    const Sums before = measured_;
    measure();
    ease(before);
    limits_.count(1, iteration_seconds_);
    const double objective =
        measured_.total[Measure::kPrimalObjective] * program_.objective_unit + program_.constant;
    limits_.report(Phase::barrier, optimum_.value_or(objective), course_.error);
  }
  return ending(tolerance);
}

std::vector<double> Barrier::find_vertex(double eagerness) {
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
  limits_.allow(2 * kUsualIterations * iteration_seconds_);
  run(kTolerance);
  limits_.allow(kInfinity);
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

// Nor does an unpaid penalty, of the prices'.
double Barrier::dual_size() const {
  return std::min(start_.cost_size, 1 + measured_.most[Measure::kPrice]);
}

void Barrier::measure() {
  newton_.multiply(v_.point.unknown);
  measured_ = newton_.run(Measure());
  const auto& [total, most] = measured_;
  const double primal = total[Measure::kPrimalObjective];
  const double dual = total[Measure::kDualObjective];
  const double gap = std::max(std::abs(primal - dual), total[Measure::kProducts]);
  course_.error =
      std::max({most[Measure::kPrimal] / primal_size(), most[Measure::kDual] / dual_size(),
                gap / (1 + std::abs(primal) + std::abs(dual))});
  if (!std::isfinite(gap + total[Measure::kResiduals])) course_.error = kInfinity;
  note_gains();
}

// The relative gap can stay near 1 for long, so the error's parts are followed, while they matter.
void Barrier::note_gains() {
  ++course_.idle;
  if (course_.error < course_.best_error) {
    course_.best_error = course_.error;
    newton_.run(Add{best_, v_.point.unknown, false});
  }
  const auto& [total, most] = measured_;
  const std::array parts = {most[Measure::kPrimal], most[Measure::kDual],
                            total[Measure::kProducts]};
  const std::array sizes = {primal_size(), dual_size(),
                            1 + std::abs(total[Measure::kPrimalObjective])};
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (!(parts[at] < 0.8 * course_.marks[at])) continue;
    if (course_.marks[at] > 1e-3 * std::min(course_.best_error, kNear) * sizes[at])
      course_.idle = 0;
    course_.marks[at] = parts[at];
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
      kHuge * primal_size() * (dual_size() + most[Measure::kDual]) +
          2 * std::max(total[Measure::kPrimalObjective], 0.0))
    return Ending::infeasible;
  if (-total[Measure::kPrimalObjective] >
      kHuge * start_.cost_size * (start_.bound_size + most[Measure::kPrimal]))
    return Ending::unbounded;
  const int patience = course_.best_error < kNear ? 8 : 25;
  return course_.idle >= patience || iterations_ >= kMostIterations ? Ending::stalled
                                                                    : Ending::none;
}

// The proximal terms slow the method down, so they grow only while the factor needs them.
void Barrier::iterate() {
  constexpr double kMostRegularisation = 1e4;
  while (!predict() && course_.regularisation < kMostRegularisation) {
    const bool is_eased = std::ranges::min(course_.shares) < 1;
    for (double& share : course_.shares) share = std::min(100 * share, 1.0);
    if (!is_eased) course_.regularisation *= 100;
  }
  correct();
  const Direction& direction = directions_[0];
  constexpr double kShare = 0.999;
  newton_.run(Advance{direction.changes, std::min(1.0, kShare * direction.primal_step),
                      std::min(1.0, kShare * direction.dual_step)});
  course_.regularisation = std::max(1.0, course_.regularisation / 3);
}

// A step removes its share of a residual, unless a proximal term holds it back.
void Barrier::ease(const Sums& before) {
  const std::array steps = {directions_[0].primal_step, directions_[0].dual_step};
  const std::array allowed = {allowed_.rows, allowed_.columns};
  for (const int side : {Measure::kPrimal, Measure::kDual}) {
    const double step = std::min(steps[side], 1.0);
    if (measured_.most[side] > (1 - step / 2) * before.most[side] + allowed[side] / 2 &&
        course_.regularisation == 1)
      course_.shares[side] = std::max(course_.shares[side] / 10, 1e-8);
  }
}

// Returns whether the factor is accurate enough.
bool Barrier::predict() {
  constexpr double kMostExcess = 100;
  damping_ = {.rho = 3e-11 * course_.regularisation * course_.shares[1] * start_.stiffness,
              .delta = 1e-10 * course_.regularisation * course_.shares[0] / start_.stiffness,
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
