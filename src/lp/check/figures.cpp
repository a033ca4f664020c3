// Each figure is relative to its own row or column, so that a large number elsewhere in the model
// loosens nothing.
#include "lp/check/figures.hpp"

#include <algorithm>
#include <cmath>

#include "lp/check/products.hpp"
#include "lp/check/sides.hpp"

namespace pivotry::lp::checking {
namespace {

// What rounding a vector to double may do to a sum of products with it, relative to the sum's size.
constexpr double kRounding = 1e-15;
// That is allowed for only up to these multiples of a row's own tolerance, and of the tolerance for
// the largest cost. Otherwise a huge x or y whose terms cancel would excuse anything.
constexpr double kMostRowAllowance = 1e4;
constexpr double kMostCostAllowance = 1e2;
// A multiplier of this relative size is noise.
constexpr double kNoise = 1e-12;
// A bound this large stands for infinity where noise in a Farkas proof meets it.
constexpr double kFarBound = 1e15;

using Sum = lp::Sum<DoubleDouble>;

std::vector<Sum> times(const MatrixLines& lines, std::span<const double> v) {
  return lines.times(std::vector<DoubleDouble>(v.begin(), v.end()));
}

double largest_size(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

double one_if_zero(double value) {
  return value == 0 ? 1 : value;
}

// What a difference from `reference` in a row's activity is relative to.
double row_yardstick(double reference, double row_scale, const Sum& activity) {
  const double own = std::abs(reference) + std::min(1.0, row_scale);
  return own + std::min(kRounding / kViolationLimit * activity.size, kMostRowAllowance * own);
}

// c·x less the dual objective is Σ multiplier·(value − bound), over the rows and the columns.
class Gap {
 public:
  /// `rounding` is how far rounding x to double may have moved the value.
  void add(double multiplier, double distance, double rounding) {
    net_ += multiplier * distance;
    gross_ += std::abs(multiplier) * std::max<double>(std::abs(distance) - rounding, 0);
  }
  /// A violated bound gives a negative term, which must not hide a positive one.
  [[nodiscard]] double size() const { return std::max(std::abs(net_), gross_); }

 private:
  double net_ = 0;
  double gross_ = 0;
};

class Verifier {
 public:
  Verifier(const ValidatedModel& validated, const Solution& claim)
      : model_(validated.model()),
        claim_(claim),
        rows_(validated.rows()),
        columns_(validated.columns()),
        matrix_(Matrix::of(model_)),
        sign_(model_.sense == Sense::minimize ? 1 : -1),
        cost_scale_(one_if_zero(largest_size(model_.costs))),
        cost_unit_(std::min(1.0, cost_scale_)) {}

  Check optimal() {
    measure_point();
    raise(check_.gap = 0, objective_error());
    measure_duals();
    check_.passed = check_.primal_violation <= kViolationLimit &&
                    check_.dual_violation <= kViolationLimit && check_.gap <= kGapLimit;
    return check_;
  }

  Check infeasible() {
    if (const double crossing = widest_crossing(model_); crossing > 0) {
      return {.passed = true, .margin = crossing, .residual = 0};
    }
    check_.passed = measure_farkas();
    return check_;
  }

  Check unbounded() {
    measure_point();
    raise(check_.primal_violation, objective_error() * (kViolationLimit / kGapLimit));
    check_.passed = measure_ray() && check_.primal_violation <= kViolationLimit;
    return check_;
  }

 private:
  [[nodiscard]] Interval row(Index i) const { return row_bounds(model_, i); }
  [[nodiscard]] Interval column(Index j) const { return column_bounds(model_, j); }

  [[nodiscard]] Sum cost_of(std::span<const double> v) const {
    Sum cost;
    for (Index j = 0; j < columns_; ++j) cost.add(v[j], model_.costs[j]);
    return cost;
  }

  [[nodiscard]] double objective_error() const {
    if (std::isnan(claim_.objective)) return 0;
    const DoubleDouble objective = cost_ + model_.constant;
    return size_of(claim_.objective - objective) /
           (1 + std::max(size_of(cost_), size_of(objective)));
  }

  void measure_point() {
    activities_ = times(matrix_.rows, claim_.x);
    row_scales_ = matrix_.rows.scales();
    cost_ = cost_of(claim_.x).value;
    double& worst = check_.primal_violation = widest_crossing(model_) > 0 ? kInfinity : 0;
    for (const double side : {1, -1}) {
      for (Index j = 0; j < columns_; ++j) {
        const double bound = column(j).bound_for(side);
        if (std::isfinite(bound))
          raise(worst, side * (bound - claim_.x[j]) / (1 + std::abs(bound)));
      }
      for (Index i = 0; i < rows_; ++i) {
        const double bound = row(i).bound_for(side);
        if (!std::isfinite(bound)) continue;
        const Sum& activity = activities_[i];
        raise(worst, (side * to_double(bound - activity.value) + activity.error()) /
                         row_yardstick(bound, row_scales_[i], activity));
      }
    }
    for (Index i = 0; i < std::ssize(claim_.activities); ++i) {
      const Sum& activity = activities_[i];
      raise(worst, size_of(claim_.activities[i] - activity.value) /
                       row_yardstick(to_double(activity.value), row_scales_[i], activity));
    }
  }

  // A multiplier that points to no bound is a violation. Neither it nor noise adds to the gap.
  void measure_duals() {
    double& worst = check_.dual_violation = 0;
    Gap gap;
    for (Index i = 0; i < rows_; ++i) {
      const double y = sign_ * claim_.duals[i];
      const double relative = std::abs(y) * std::max(1.0, row_scales_[i]) / cost_unit_;
      const double bound = row(i).bound_for(y);
      if (!std::isfinite(bound)) {
        raise(worst, relative);
      } else if (relative > kNoise) {
        gap.add(y, to_double(activities_[i].value - bound), kRounding * activities_[i].size);
      }
    }
    const std::vector<Sum> prices = times(matrix_.columns, claim_.duals);
    for (Index j = 0; j < columns_; ++j) {
      const double d = sign_ * to_double(model_.costs[j] - prices[j].value);
      const double own = std::abs(model_.costs[j]) + cost_unit_;
      const double allowance =
          std::min(kRounding / kViolationLimit * prices[j].size, kMostCostAllowance * cost_scale_);
      const double bound = column(j).bound_for(d);
      const double wrong = std::isfinite(bound) ? 0 : std::abs(d);
      // The check's own error counts against the claim wherever it leaves the sign in doubt.
      const double doubt = std::abs(d) <= prices[j].error() ? prices[j].error() : 0;
      raise(worst, (wrong + doubt) / (own + allowance));
      if (std::isfinite(bound) && std::abs(d) > kNoise * own + kViolationLimit * allowance) {
        gap.add(d, claim_.x[j] - bound, 0);
      }
      if (claim_.reduced_costs.empty()) continue;
      raise(worst, std::abs(sign_ * claim_.reduced_costs[j] - d) / (std::abs(d) + own + allowance));
    }
    raise(check_.gap, gap.size() / (1 + size_of(cost_)));
  }

  // margin = min y·r over the rows' bounds + min (−Aᵀy)·x over the columns'. Wrong-signed entries
  // of y are dropped first, since a large coefficient could make a proof out of a tiny one.
  bool measure_farkas() {
    std::vector<double> y = claim_.farkas;
    const double length = one_if_zero(largest_size(y));
    check_.residual = 0;
    Sum margin;
    for (Index i = 0; i < rows_; ++i) {
      if (const double bound = row(i).bound_for(y[i]); std::isfinite(bound)) {
        margin.add(y[i], bound);
      } else {
        raise(check_.residual, std::abs(y[i]) / length);
        y[i] = 0;
      }
    }
    const std::vector<Sum> combined = times(matrix_.columns, y);
    const std::vector<double> column_scales = matrix_.columns.scales();
    double doubt = 0;
    for (Index j = 0; j < columns_; ++j) {
      const double z = -to_double(combined[j].value);
      const double bound = column(j).bound_for(z);
      const bool is_noise = std::abs(z) <= kRounding * combined[j].size;
      if (!std::isfinite(bound) || (is_noise && std::abs(bound) >= kFarBound)) {
        raise(check_.residual, std::abs(z) / length / std::min(1.0, column_scales[j]));
      } else {
        margin.add(-combined[j].value, bound);
        doubt += combined[j].error() * std::abs(bound);
      }
    }
    check_.margin = to_double(margin.value) / length;
    return check_.margin > kLeastMargin && check_.residual <= kResidualLimit &&
           margin.value > doubt + margin.error() + kRounding * margin.size;
  }

  // Entries that move toward a bound are dropped first, as in a Farkas vector.
  bool measure_ray() {
    std::vector<double> ray = claim_.ray;
    const double length = one_if_zero(largest_size(ray));
    check_.residual = 0;
    for (Index j = 0; j < columns_; ++j) {
      if (!column(j).stops(ray[j])) continue;
      raise(check_.residual, std::abs(ray[j]) / length);
      ray[j] = 0;
    }
    const std::vector<Sum> movements = times(matrix_.rows, ray);
    for (Index i = 0; i < rows_; ++i) {
      if (!row(i).stops(to_double(movements[i].value))) continue;
      raise(check_.residual, size_of(movements[i].value) /
                                 (length * std::min(1.0, row_scales_[i]) + movements[i].size));
    }
    const Sum cost = cost_of(ray);
    const double improvement = -sign_ * to_double(cost.value);
    check_.margin = improvement / length / cost_unit_;
    // The objective must move by clearly more than a row with its coefficients is allowed to.
    return check_.margin > kLeastMargin && check_.residual <= kResidualLimit &&
           improvement > 10 * kResidualLimit * cost.size;
  }

  const Model& model_;
  const Solution& claim_;
  Index rows_;
  Index columns_;
  Matrix matrix_;
  double sign_;  // Turns costs and multipliers into those of a minimisation.
  double cost_scale_;
  double cost_unit_;

  std::vector<Sum> activities_;
  std::vector<double> row_scales_;
  DoubleDouble cost_;
  Check check_;
};

}  // namespace

Check within_limits(const ValidatedModel& validated, const Solution& claim) {
  Verifier verifier(validated, claim);
  if (claim.status == Status::optimal) return verifier.optimal();
  return claim.status == Status::infeasible ? verifier.infeasible() : verifier.unbounded();
}

}  // namespace pivotry::lp::checking
