#include "lp/check/approximate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lp/check/products.hpp"
#include "lp/check/sides.hpp"

namespace pivotry::lp::checking {
namespace {

using Sum = lp::Sum<DoubleDouble>;

std::vector<Sum> times(const MatrixLines& lines, std::span<const double> v) {
  return lines.times(std::vector<DoubleDouble>(v.begin(), v.end()));
}

// A Euclidean norm whose squares cannot overflow.
class Norm {
 public:
  void add(double entry) { squares_ += static_cast<long double>(entry) * entry; }
  [[nodiscard]] double value() const { return static_cast<double>(std::sqrt(squares_)); }

 private:
  long double squares_ = 0;
};

double distance(std::span<const double> claimed, std::span<const double> found) {
  Norm norm;
  for (std::size_t at = 0; at < claimed.size(); ++at) norm.add(claimed[at] - found[at]);
  return norm.value();
}

// What the primal and the dual violations are relative to.
std::pair<double, double> yardsticks(const Model& model, const Solution& point) {
  const auto if_finite = [](double bound) { return std::isinf(bound) ? 0 : std::abs(bound); };
  Norm bounds;
  Norm costs;
  for (Index i = 0; i < std::ssize(point.activities); ++i) {
    const auto [lower, upper] = row_bounds(model, i);
    const double nearest = std::min(std::max(point.activities[i], lower), upper);
    bounds.add(std::min(std::max(if_finite(lower), if_finite(upper)), std::abs(nearest)));
  }
  for (Index j = 0; j < std::ssize(point.reduced_costs); ++j) {
    const double price = model.costs[j] - point.reduced_costs[j];
    costs.add(std::min(std::abs(model.costs[j]), std::abs(price)));
  }
  return {1 + bounds.value(), 1 + costs.value()};
}

void judge(Check& check, double tolerance) {
  check.passed = check.primal_violation <= tolerance && check.dual_violation <= tolerance &&
                 check.gap <= tolerance;
}

// Beside the result, its yardsticks.
std::pair<Result, std::pair<double, double>> measure(const ValidatedModel& validated, Point point,
                                                     double tolerance) {
  const Model& model = validated.model();
  const Matrix matrix = Matrix::of(model);
  const double sign = model.sense == Sense::minimize ? 1 : -1;
  Result result{{.status = Status::approximate, .tolerance = tolerance}};
  Check& check = result.check;
  check.largest_violation = 0;
  Norm primal;
  Norm dual;
  DoubleDouble objective = model.constant;
  DoubleDouble dual_objective = model.constant;
  const auto add = [&](Interval bounds, const DoubleDouble& value, double multiplier, bool is_row) {
    const double rounded = to_double(value);
    const double excess = rounded < bounds.lower   ? to_double(bounds.lower - value)
                          : rounded > bounds.upper ? to_double(value - bounds.upper)
                                                   : 0 * rounded;
    primal.add(excess);
    raise(check.largest_violation, excess);
    const double bound = bounds.bound_for(sign * multiplier);
    if (is_row ? std::isfinite(bound) : std::abs(rounded - bound) <= std::abs(rounded)) {
      dual_objective += DoubleDouble::mul(multiplier, bound);
    } else {
      dual.add(multiplier);
    }
  };

  for (Index i = 0; const Sum& activity : times(matrix.rows, point.x)) {
    result.activities.push_back(to_double(activity.value));
    add(row_bounds(model, i), activity.value, point.duals[i], true);
    ++i;
  }
  result.reduced_costs.reserve(point.x.size());
  for (Index j = 0; const Sum& price : times(matrix.columns, point.duals)) {
    result.reduced_costs.push_back(to_double(model.costs[j] - price.value));
    add(column_bounds(model, j), point.x[j], result.reduced_costs[j], false);
    if (point.x[j] != 0) objective += DoubleDouble::mul(model.costs[j], point.x[j]);
    ++j;
  }
  const auto [of_primal, of_dual] = yardsticks(model, result);
  result.objective = to_double(objective);
  raise(check.primal_violation = 0, primal.value() / of_primal);
  raise(check.dual_violation = 0, dual.value() / of_dual);
  raise(check.gap = 0,
        size_of(objective - dual_objective) / (1 + size_of(objective) + size_of(dual_objective)));
  judge(check, tolerance);
  // Adding zero turns −0 into 0.
  for (std::vector<double>* list : {&point.x, &point.duals}) {
    for (double& entry : *list) entry += 0.0;
  }
  result.x = std::move(point.x);
  result.duals = std::move(point.duals);
  return {std::move(result), std::pair(of_primal, of_dual)};
}

}  // namespace

Result measured(const ValidatedModel& validated, Point point, double tolerance) {
  return measure(validated, std::move(point), tolerance).first;
}

Check check_approximate(const ValidatedModel& validated, const Solution& claim) {
  const auto [found, sizes] = measure(validated, {claim.x, claim.duals}, claim.tolerance);
  const auto [of_primal, of_dual] = sizes;
  Check check = found.check;
  raise(check.primal_violation, distance(claim.activities, found.activities) / of_primal);
  raise(check.dual_violation, distance(claim.reduced_costs, found.reduced_costs) / of_dual);
  if (!std::isnan(claim.objective))
    raise(check.gap, std::abs(claim.objective - found.objective) / (1 + std::abs(found.objective)));
  judge(check, claim.tolerance);
  return check;
}

}  // namespace pivotry::lp::checking
