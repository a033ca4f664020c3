#include "lp/first_order.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pivotry::lp {
namespace {

// The error from which crossover has a chance.
constexpr double kWorthTrying = 1e-4;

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

}  // namespace

FirstOrder::FirstOrder(Context& context, Approach& approach, Rivalry* rivalry)
    : context_(context),
      approach_(approach),
      limits_(approach.limits),
      record_(approach.record),
      rivalry_(rivalry),
      pdhg_(context, approach.program, approach.program.scaled(approach.options.start_point),
            approach.tuning) {}

Result FirstOrder::approximate() {
  constexpr double kTrialSteps = 1 << 11;
  pdhg_.measure_in_model();
  double tolerance = approach_.options.tolerance;
  Ending ending = take_turn(tolerance, kTrialSteps * pdhg_.step_seconds());
  record_.is_spoiled = ending == Ending::none && !limits_.ends_solve() && magnifies_duals();
  for (; !record_.is_spoiled; ending = Ending::none) {
    if (ending == Ending::none) ending = go_on_while_it_gains(tolerance);
    if (rivals_answer_) return yield(std::move(*rivals_answer_));
    if (is_ray(ending)) return prove_ray(ending);
    const Check check = approach_.record_point(pdhg_.best());
    if (check.passed || ending == Ending::none) break;
    tolerance *= approach_.tighten(tolerance, check);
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
  const Point reduced = approach_.program.unscaled(pdhg_.best());
  const double usual =
      std::max(largest_size(reduced.duals), largest_size(approach_.given.model().costs));
  return largest_size(approach_.restore(reduced).duals) > kMostGrowth * usual;
}

// A step is far cheaper than a pivot, and a nearer point leaves fewer pivots. So the two take turns
// that grow, until crossover finishes within its own, or the steps gain too little to try again.
Result FirstOrder::find_basis() {
  constexpr double kTolerance = 1e-9;
  constexpr double kTurnsOfCrossover = 6;
  std::array<double, 2> errors = {kInfinity, kInfinity};
  for (double seconds = first_turn(approach_.program.shape(), pdhg_.step_seconds());;
       seconds *= 2) {
    // A start may be near enough as it is.
    const bool is_warm = pdhg_.iterations() == 0 && !approach_.options.start_point.duals.empty();
    const Ending ending = take_turn(is_warm ? kWorthTrying : kTolerance, seconds);
    if (rivals_answer_) return yield(std::move(*rivals_answer_));
    if (is_ray(ending)) return prove_ray(ending);
    const double error = pdhg_.best_error();
    const bool is_last = error <= kTolerance || !(error < errors[0] / 3);
    errors = {errors[1], error};
    Result result;
    if (!limits_.ends_solve() && (is_last || error <= kWorthTrying)) {
      result = is_last
                   ? finish()
                   : approach_.cross_over(context_, {pdhg_.best()}, kTurnsOfCrossover * seconds);
      if (result.status != Status::limit) return result;
    }
    if (limits_.ends_solve()) {
      approach_.record_point(pdhg_.best());
      return result;
    }
  }
}

// The steps commonly gain digits at a steady rate, or at a falling one. The turn has stalled if the
// rival has answered.
Ending FirstOrder::take_turn(double tolerance, double seconds) {
  for (const double end = spent() + seconds; rivalry_ != nullptr && rivalry_->next_look() < end;) {
    const Ending ending = take_steps(tolerance, rivalry_->next_look() - spent());
    if (ending != Ending::none || limits_.ends_solve()) return ending;
    const double share = std::log(std::min(pdhg_.best_error(), 0.1)) / std::log(tolerance);
    rivals_answer_ = rivalry_->against_steps(spent(), spent() * (1 / share - 1));
    if (rivals_answer_) return Ending::stalled;
    seconds = end - spent();
  }
  return take_steps(tolerance, seconds);
}

double FirstOrder::spent() const {
  return static_cast<double>(pdhg_.iterations()) * pdhg_.step_seconds();
}

// At a limit, the steps' point may still be the better one.
Result FirstOrder::yield(Result answer) {
  if (answer.status == Status::limit && limits_.ends_solve()) approach_.record_point(pdhg_.best());
  return answer;
}

// By crossover with no limit of its own, unless the rival is faster.
Result FirstOrder::finish() {
  constexpr double kFromAfar = 20;  // Crossover from a far point, as a multiple of the steps.
  Point best = pdhg_.best();
  if (rivalry_ != nullptr) {
    std::optional<Result> answer = pdhg_.best_error() > kWorthTrying
                                       ? rivalry_->against_steps(spent(), kFromAfar * spent())
                                       : rivalry_->against_crossover(spent(), best);
    if (answer) return std::move(*answer);
  }
  return approach_.cross_over(context_, {std::move(best)});
}

Ending FirstOrder::take_steps(double tolerance, double seconds) {
  const Index before = pdhg_.iterations();
  limits_.allow(seconds);
  const Ending ending = pdhg_.run(tolerance, limits_);
  limits_.allow(kInfinity);
  record_.method = Method::pdhg;
  record_.pdhg_iterations += pdhg_.iterations() - before;
  return ending;
}

Result FirstOrder::prove_ray(Ending ending) {
  Result result = approach_.prove_ray(context_, pdhg_.latest(), ending);
  if (result.status == Status::limit) approach_.record_point(pdhg_.best());
  return result;
}

}  // namespace pivotry::lp
