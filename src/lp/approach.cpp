#include "lp/approach.hpp"

#include <algorithm>

#include "core/placement.hpp"
#include "lp/check/approximate.hpp"

namespace pivotry::lp {
namespace {

double worst_of(const Check& check) {
  return std::max({check.primal_violation, check.dual_violation, check.gap});
}

}  // namespace

std::optional<cost::Processor> gpu_of(Context& context) {
  if (!context.device().is_cuda()) return std::nullopt;
  return core::Placement::processor_of(context);
}

Result Approach::pivot(Context& context, Basis start, std::optional<crossover::Start> point) {
  const Request request{
      options.basis_form, goal, options.tolerances, {.basis = std::move(start)}, std::move(point)};
  return run_simplex(context, model, program, request, tuning, limits);
}

Result Approach::cross_over(Context& context, crossover::Start start, double seconds,
                            std::function<double()> extension) {
  start.gpu = gpu_of(context);
  limits.allow(seconds, std::move(extension));
  Result result = pivot(context, {}, std::move(start));
  limits.allow(kInfinity);
  return result;
}

Result Approach::prove_ray(Context& context, Point point, Ending ending, double seconds) {
  record.point.reset();
  return cross_over(
      context,
      {std::move(point), ending == Ending::infeasible ? Status::infeasible : Status::unbounded},
      seconds);
}

Check Approach::record_point(const Point& point) const {
  Result measured = checking::measured(given, restore(program.unscaled(point)), options.tolerance);
  if (measured.check.passed) record.is_spoiled = false;
  if (record.point && worst_of(record.point->check) < worst_of(measured.check))
    return measured.check;
  return record.point.emplace(std::move(measured)).check;
}

// Presolve and rounding make the checker's figures differ from a method's own.
double Approach::tighten(double error, const Check& check) const {
  constexpr double kMostMagnification = 1e4;
  record.is_spoiled = !(worst_of(check) < kMostMagnification * error);
  return std::clamp(0.7 * options.tolerance / worst_of(check), 0.01, 0.5);
}

}  // namespace pivotry::lp
