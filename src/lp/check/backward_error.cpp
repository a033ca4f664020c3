#include "lp/check/backward_error.hpp"

#include <algorithm>
#include <cmath>

#include "lp/check/sides.hpp"

namespace pivotry::lp::checking {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// How far each kind of number may move, relative to itself, and the violations accepted beyond
// that.
struct Standard {
  Accuracy accuracy;
  Epsilons change;
  Tolerances tolerances = {};
};

// The figures of the strictest standard that passes. A failure has those of the caller's.
template <class Measure>
Check strictest(const Epsilons& data, const Tolerances& tolerances, Measure measure) {
  const Epsilons rounding = {kEpsilonsAllowed * data.matrix, kEpsilonsAllowed * data.costs,
                             kEpsilonsAllowed * data.row_bounds,
                             kEpsilonsAllowed * data.column_bounds};
  const bool is_tolerant = tolerances.primal > 0 || tolerances.dual > 0;
  Check check;
  for (const Standard& standard : {Standard{Accuracy::exact, {kExact, kExact, kExact, kExact}},
                                   Standard{Accuracy::rounding, rounding},
                                   Standard{Accuracy::tolerance, rounding, tolerances}}) {
    if (check.passed || (standard.accuracy == Accuracy::tolerance && !is_tolerant)) break;
    check = measure(standard);
    check.accuracy = standard.accuracy;
  }
  return check;
}

template <class Real>
double sign_of(const Real& value) {
  if (is_zero(value)) return 0;
  return is_negative(value) ? -1 : 1;
}

template <class Real>
Size<Real> largest_size(const std::vector<Real>& v) {
  Size<Real> largest = 0.0;
  for (const Real& entry : v) largest = std::max(largest, size_of(entry));
  return is_zero(largest) ? 1.0 : largest;
}

template <class Real>
Sum<Real> cost_of(const Model& model, const std::vector<Real>& v) {
  Sum<Real> cost;
  for (std::size_t j = 0; j < v.size(); ++j) cost.add(v[j], model.costs[j]);
  return cost;
}

// A column's value or a row's dual, as a sum with no coefficient that could change.
template <class Real>
Sum<Real> alone(const Real& value) {
  return {.value = value};
}

// The difference between a sum and one of the model's numbers, and what may explain it.
template <class Real>
struct Miss {
  Miss(const Sum<Real>& sum, double target, double sum_change, double target_change,
       double tolerance)
      : amount(sum.value - target),
        size(sum.size + std::abs(target)),
        doubt(sum.error()),
        allowed(sum.size * sum_change + std::abs(target) * target_change + tolerance) {}

  [[nodiscard]] bool is_none() const { return size_of(amount) + doubt <= allowed; }
  /// Whether it is certainly of this sign.
  [[nodiscard]] bool is_toward(double side) const {
    return sign_of(amount) == side && doubt <= size_of(amount);
  }
  [[nodiscard]] double relative() const {
    return size_of(amount) <= size * kExact ? 0 : to_double(size_of(amount) / (size + 1.0));
  }

  Real amount;
  Size<Real> size;
  Size<Real> doubt;
  Size<Real> allowed;
};

// A point, and its duals if there are any, held to one standard.
template <class Real>
class Conditions {
 public:
  Conditions(const Model& model, const Solution& claim, const Standard& standard)
      : model_(model), claim_(claim), standard_(standard) {}

  void require_feasible(const std::vector<Real>& x, const std::vector<Sum<Real>>& activities) {
    check_.primal_violation = 0;
    for (Index j = 0; j < std::ssize(x); ++j) {
      require_within(column(j, x));
      require_close(claim_.x, j, alone(x[j]), check_.primal_violation);
    }
    for (Index i = 0; i < std::ssize(activities); ++i) {
      require_within(row(i, activities));
      require_close(claim_.activities, i, activities[i], check_.primal_violation);
    }
  }

  void require_objective(const Sum<Real>& cost, double& figure) {
    if (std::isnan(claim_.objective)) return;
    const Real objective = cost.value + model_.constant;
    const Size<Real> difference = size_of(objective - claim_.objective);
    const Size<Real> yardstick = size_of(objective) + 1.0;
    raise(figure, to_double(difference / yardstick));
    passed_ &= difference <= yardstick * kGapLimit + cost.size * standard_.change.costs;
  }

  // With the point feasible, complementary slackness makes the gap zero.
  void require_optimal(const std::vector<Real>& x, const std::vector<Sum<Real>>& activities,
                       const std::vector<Real>& duals, const std::vector<Sum<Real>>& prices) {
    const double sense = model_.sense == Sense::minimize ? 1 : -1;
    const auto& [columns, rows] = claim_.basis;
    check_.dual_violation = check_.gap = 0;
    require_objective(cost_of(model_, x), check_.gap);
    for (Index j = 0; j < std::ssize(x); ++j) {
      const Miss<Real> excess(prices[j], model_.costs[j], standard_.change.matrix,
                              standard_.change.costs, standard_.tolerances.dual);
      require_complementary(column(j, x), columns[j], excess, -sense);
      require_close(claim_.reduced_costs, j, {-excess.amount, excess.size}, check_.dual_violation);
    }
    for (Index i = 0; i < std::ssize(duals); ++i) {
      const Miss<Real> dual(alone(duals[i]), 0, 0, 0, standard_.tolerances.dual);
      require_complementary(row(i, activities), rows[i], dual, sense);
      require_close(claim_.duals, i, alone(duals[i]), check_.dual_violation);
    }
    if (std::ranges::count(columns, Place::basic) + std::ranges::count(rows, Place::basic) !=
        std::ssize(rows)) {
      passed_ = false;
    }
  }

  Check& figures() {
    check_.passed = passed_;
    return check_;
  }

 private:
  struct Variable {
    Sum<Real> value;
    Interval bounds;
    double bound_change;
  };

  [[nodiscard]] Variable column(Index j, const std::vector<Real>& x) const {
    return {alone(x[j]), column_bounds(model_, j), standard_.change.column_bounds};
  }
  [[nodiscard]] Variable row(Index i, const std::vector<Sum<Real>>& activities) const {
    return {activities[i], row_bounds(model_, i), standard_.change.row_bounds};
  }
  [[nodiscard]] Miss<Real> miss(const Variable& variable, double bound) const {
    return {variable.value, bound, standard_.change.matrix, variable.bound_change,
            standard_.tolerances.primal};
  }
  [[nodiscard]] bool is_at(const Variable& variable, double bound) const {
    if (variable.value.terms == 0 && variable.value.value == bound) return std::isfinite(bound);
    return std::isfinite(bound) && miss(variable, bound).is_none();
  }

  void require_within(const Variable& variable) {
    if (variable.value.terms == 0 && variable.value.value == variable.bounds.lower &&
        variable.bounds.lower <= variable.bounds.upper)
      return;
    for (const double side : {1.0, -1.0}) {
      const double bound = variable.bounds.bound_for(side);
      if (!std::isfinite(bound)) continue;
      const Miss<Real> distance = miss(variable, bound);
      if (distance.is_toward(side)) continue;
      raise(check_.primal_violation, distance.relative());
      passed_ &= distance.is_none();
    }
  }

  // The multiplier of the minimisation is `factor` times the amount.
  void require_complementary(const Variable& variable, Place place, const Miss<Real>& multiplier,
                             double factor) {
    if (place != Place::basic) {
      const Interval& bounds = variable.bounds;
      const double stand =
          place == Place::at_zero ? 0 : bounds.bound_for(place == Place::at_lower ? 1 : -1);
      passed_ &= is_at(variable, stand);
      const double side = sign_of(multiplier.amount);
      if (multiplier.is_toward(side) && is_at(variable, bounds.bound_for(factor * side))) return;
      if (is_at(variable, bounds.lower) && is_at(variable, bounds.upper)) return;
    }
    raise(check_.dual_violation, multiplier.relative());
    passed_ &= multiplier.is_none();
  }

  void require_close(const std::vector<double>& list, Index at, const Sum<Real>& value,
                     double& figure) {
    if (list.empty() || (list[at] == to_double(value.value) && std::isfinite(list[at]))) return;
    const Size<Real> difference = size_of(value.value - list[at]);
    const Size<Real> yardstick = size_of(value.value) + 1.0;
    if (difference <= yardstick * kGapLimit + value.size * (kEpsilonsAllowed * kEpsilon)) return;
    raise(figure, to_double(difference / yardstick));
    passed_ = false;
  }

  const Model& model_;
  const Solution& claim_;
  const Standard& standard_;
  Check check_;
  bool passed_ = true;
};

// Whether a sum can be zero when its coefficients move as far as the standard lets them.
template <class Real>
bool can_vanish(const Sum<Real>& sum, const Standard& standard) {
  return size_of(sum.value) + sum.error() <= sum.size * standard.change.matrix;
}

std::vector<DoubleDouble> widened(const std::vector<double>& v) {
  return {v.begin(), v.end()};
}

}  // namespace

BackwardError::BackwardError(const ValidatedModel& validated, const Tolerances& tolerances)
    : model_(validated.model()), tolerances_(tolerances), matrix_(Matrix::of(model_)) {}

template <class Real>
Check BackwardError::optimal(const Solution& claim, const std::vector<Real>& x,
                             const std::vector<Real>& duals) const {
  const std::vector<Sum<Real>> activities = matrix_.rows.times(x);
  const std::vector<Sum<Real>> prices = matrix_.columns.times(duals);
  return strictest(model_.epsilons, tolerances_, [&](const Standard& standard) {
    Conditions<Real> conditions(model_, claim, standard);
    conditions.require_feasible(x, activities);
    conditions.require_optimal(x, activities, duals, prices);
    return conditions.figures();
  });
}

template <class Real>
Check BackwardError::feasible(const Solution& claim, const std::vector<Real>& x) const {
  const std::vector<Sum<Real>> activities = matrix_.rows.times(x);
  return strictest(model_.epsilons, tolerances_, [&](const Standard& standard) {
    Conditions<Real> conditions(model_, claim, standard);
    conditions.require_feasible(x, activities);
    conditions.require_objective(cost_of(model_, x), conditions.figures().primal_violation);
    return conditions.figures();
  });
}

// margin = min y·r over the rows' bounds + min (−Aᵀy)·x over the columns'.
template <class Real>
Check BackwardError::farkas(const std::vector<Real>& y) const {
  if (const double crossing = widest_crossing(model_); crossing > 0) {
    return {.passed = true, .margin = crossing, .residual = 0, .accuracy = Accuracy::exact};
  }
  const Size<Real> length = largest_size(y);
  const std::vector<Sum<Real>> combined = matrix_.columns.times(y);
  return strictest(model_.epsilons, {}, [&](const Standard& standard) {
    Check check{.passed = true, .residual = 0};
    Sum<Real> margin;
    Size<Real> doubt = 0.0;
    const auto add = [&](const Real& multiplier, const Size<Real>& error, const Interval& bounds) {
      const double bound = bounds.bound_for(sign_of(multiplier));
      if (std::isfinite(bound) && error <= size_of(multiplier)) {
        margin.add(multiplier, bound);
        doubt += error * std::abs(bound);
      } else {
        raise(check.residual, to_double((size_of(multiplier) + error) / length));
        check.passed = false;
      }
    };
    for (Index i = 0; i < std::ssize(y); ++i) {
      if (!is_zero(y[i])) add(y[i], 0.0, row_bounds(model_, i));
    }
    for (Index j = 0; j < std::ssize(combined); ++j) {
      if (can_vanish(combined[j], standard)) continue;
      add(-combined[j].value, combined[j].error(), column_bounds(model_, j));
    }
    check.margin = to_double(margin.value / length);
    check.passed &= !is_negative(margin.value) && doubt + margin.error() < size_of(margin.value);
    return check;
  });
}

template <class Real>
Check BackwardError::ray(const std::vector<Real>& direction) const {
  const Size<Real> length = largest_size(direction);
  const std::vector<Sum<Real>> movements = matrix_.rows.times(direction);
  const Sum<Real> cost = cost_of(model_, direction);
  const Real improvement = model_.sense == Sense::minimize ? -cost.value : cost.value;
  return strictest(model_.epsilons, {}, [&](const Standard& standard) {
    Check check{.passed = !is_negative(improvement) && cost.error() < size_of(improvement),
                .margin = to_double(improvement / length),
                .residual = 0};
    const auto require_free = [&](const Sum<Real>& movement, const Interval& bounds) {
      if (!bounds.stops(sign_of(movement.value)) && movement.error() <= size_of(movement.value)) {
        return;
      }
      if (can_vanish(movement, standard)) return;
      raise(check.residual, to_double((size_of(movement.value) + movement.error()) / length));
      check.passed = false;
    };
    for (Index j = 0; j < std::ssize(direction); ++j) {
      require_free(alone(direction[j]), column_bounds(model_, j));
    }
    for (Index i = 0; i < std::ssize(movements); ++i) {
      require_free(movements[i], row_bounds(model_, i));
    }
    return check;
  });
}

Check BackwardError::as_given(const Solution& claim) const {
  if (claim.status == Status::infeasible) return farkas(widened(claim.farkas));
  const std::vector<DoubleDouble> x = widened(claim.x);
  if (claim.status == Status::unbounded) return joined(feasible(claim, x), ray(widened(claim.ray)));
  Check check = optimal(claim, x, widened(claim.duals));
  if (check.passed && check.accuracy == Accuracy::rounding) check.passed = !cancels(claim);
  return check;
}

// Where |y|·|A|·|x| dwarfs the objective, as in a fit by high powers, bases whose objectives are
// far apart all pass within rounding. So that says nothing of which is optimal.
bool BackwardError::cancels(const Solution& claim) const {
  constexpr double kSwamping = 1e9;
  const std::vector<DoubleDouble> x = widened(claim.x);
  double terms = 0;
  for (Index i = 0; const Sum<DoubleDouble>& activity : matrix_.rows.times(x)) {
    terms += std::abs(claim.duals[i++]) * activity.size;
  }
  return terms > kSwamping * (1 + cost_of(model_, x).size);
}

Check joined(const Check& point, const Check& ray) {
  Check both = ray;
  both.passed &= point.passed;
  both.primal_violation = point.primal_violation;
  both.accuracy = std::max(point.accuracy, ray.accuracy);
  return both;
}

#define PIVOTRY_INSTANTIATE(Real)                                                          \
  template Check BackwardError::optimal(const Solution&, const std::vector<Real>&,         \
                                        const std::vector<Real>&) const;                   \
  template Check BackwardError::feasible(const Solution&, const std::vector<Real>&) const; \
  template Check BackwardError::farkas(const std::vector<Real>&) const;                    \
  template Check BackwardError::ray(const std::vector<Real>&) const;
PIVOTRY_INSTANTIATE(DoubleDouble)
PIVOTRY_INSTANTIATE(BigFloat)

}  // namespace pivotry::lp::checking
