#include "lp/first_order.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/placement.hpp"
#include "lp/check/approximate.hpp"

namespace pivotry::lp {
namespace {

using pdhg::Ending;

double largest_size(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

// About what crossover takes from a good point, and a few thousand steps more.
double first_turn(const Shape& shape, double step_seconds) {
  const auto size = static_cast<double>(shape.nonzeros + 10 * shape.rows);
  const double crossover = std::min(0.4, 3e-6 * size) + 0.5e-6 * size;
  return std::min(150'000 * step_seconds, crossover + 5000 * step_seconds);
}

bool is_ray(Ending ending) {
  return ending == Ending::infeasible || ending == Ending::unbounded;
}

}  // namespace

std::optional<cost::Processor> gpu_of(Context& context) {
  if (!context.device().is_cuda()) return std::nullopt;
  return core::Placement::processor_of(context);
}

FirstOrder::FirstOrder(Context& context, const Job& job, const Options& options,
                       const Tuning& tuning, Limits& limits, FirstOrderRecord& record)
    : context_(context),
      job_(job),
      options_(options),
      tuning_(tuning),
      limits_(limits),
      record_(record),
      earlier_iterations_(record.iterations),
      program_(job.model.model()),
      pdhg_(context, program_, program_.scaled(options.start_point), tuning) {
  record = {.has_run = true, .iterations = earlier_iterations_};
}

// Presolve and rounding make the checker's figures differ from the method's own, which then go on
// lower by as much.
Result FirstOrder::approximate() {
  constexpr double kTrialSteps = 1 << 11;
  constexpr double kMostMagnification = 1e4;
  pdhg_.measure_in_model();
  double tolerance = options_.tolerance;
  Ending ending = take_turn(tolerance, kTrialSteps * pdhg_.step_seconds());
  record_.is_spoiled = ending == Ending::none && !limits_.ends_solve() && magnifies_duals();
  for (; !record_.is_spoiled; ending = Ending::none) {
    if (ending == Ending::none) ending = go_on_while_it_gains(tolerance);
    if (is_ray(ending)) return prove_ray(ending);
    const Check check = record_best();
    if (check.passed || ending == Ending::none) break;
    const double error = std::max({check.primal_violation, check.dual_violation, check.gap});
    record_.is_spoiled = !(error < kMostMagnification * tolerance);
    tolerance *= std::clamp(0.7 * options_.tolerance / error, 0.01, 0.5);
  }
  return {};
}

// It has stalled if four times the steps do not halve the error, in a long run or at the rounding.
Ending FirstOrder::go_on_while_it_gains(double tolerance) {
  constexpr Index kLongRun = 1 << 22;
  constexpr double kRounding = 1e-13;
  for (;;) {
    const double before = pdhg_.best_error();
    const Ending ending =
        take_turn(tolerance, 3 * static_cast<double>(pdhg_.iterations()) * pdhg_.step_seconds());
    if (ending != Ending::none || limits_.ends_solve()) return ending;
    const bool gains = pdhg_.best_error() < before / 2;
    if (!gains && (pdhg_.iterations() >= kLongRun || before < kRounding)) return ending;
  }
}

// Postsolve does that along a chain of forcing rows, until their rounding is all that is left.
bool FirstOrder::magnifies_duals() {
  constexpr double kMostGrowth = 1e12;
  const Point reduced = program_.unscaled(pdhg_.best());
  const double usual =
      std::max(largest_size(reduced.duals), largest_size(job_.given.model().costs));
  return largest_size(job_.restore(reduced).duals) > kMostGrowth * usual;
}

// A step is far cheaper than a pivot, and a nearer point leaves fewer pivots. So the two take turns
// that grow, until crossover finishes within its own, or the steps gain too little to try again.
Result FirstOrder::find_basis() {
  constexpr double kTolerance = 1e-9;
  constexpr double kWorthTrying = 1e-4;
  constexpr double kTurnsOfCrossover = 6;
  std::array<double, 2> errors = {kInfinity, kInfinity};
  for (double seconds = first_turn(program_.shape(), pdhg_.step_seconds());; seconds *= 2) {
    // A start may be near enough as it is.
    const bool is_warm = pdhg_.iterations() == 0 && !options_.start_point.duals.empty();
    const Ending ending = take_turn(is_warm ? kWorthTrying : kTolerance, seconds);
    if (is_ray(ending)) return prove_ray(ending);
    const double error = pdhg_.best_error();
    const bool is_last = error <= kTolerance || !(error < errors[0] / 3);
    errors = {errors[1], error};
    Result result;
    if (!limits_.ends_solve() && (is_last || error <= kWorthTrying)) {
      result = cross_over(pdhg_.best(), Status::optimal,
                          is_last ? kInfinity : kTurnsOfCrossover * seconds);
      if (result.status != Status::limit) return result;
    }
    if (limits_.ends_solve()) {
      record_best();
      return result;
    }
  }
}

Ending FirstOrder::take_turn(double tolerance, double seconds) {
  limits_.allow(seconds);
  const Ending ending = pdhg_.run(tolerance, limits_);
  limits_.allow(kInfinity);
  record_.iterations = earlier_iterations_ + pdhg_.iterations();
  return ending;
}

Result FirstOrder::cross_over(Point point, Status status, double seconds) {
  limits_.allow(seconds);
  const crossover::Start start{std::move(point), status, gpu_of(context_)};
  Result result = run_simplex(context_, job_.model,
                              {options_.basis_form, job_.goal, options_.tolerances, {}, start},
                              tuning_, limits_);
  limits_.allow(kInfinity);
  return result;
}

Result FirstOrder::prove_ray(Ending ending) {
  record_.point.reset();
  Result result =
      cross_over(pdhg_.latest(),
                 ending == Ending::infeasible ? Status::infeasible : Status::unbounded, kInfinity);
  if (result.status == Status::limit) record_best();
  return result;
}

Check FirstOrder::record_best() {
  const Point point = job_.restore(program_.unscaled(pdhg_.best()));
  return record_.point.emplace(checking::measured(job_.given, point, options_.tolerance)).check;
}

}  // namespace pivotry::lp
