// The check of backward_error.hpp at the accuracy `exact`, for a team of lp/batch/team.hpp. It
// reads only the model as it was given and the certificate, and trusts nothing about that.
#pragma once

#include "lp/batch/precise.hpp"
#include "lp/batch/task.hpp"
#include "lp/batch/team.hpp"
#include "lp/exact/thresholds.hpp"

namespace pivotry::lp::checking {

template <class Team>
class TeamCheck {
  using Precise = batch::Precise;
  using Sum = batch::PreciseSum;

 public:
  PIVOTRY_HOST_DEVICE TeamCheck(Team& team, const batch::Item& item)
      : team_(team), item_(item), m_(item.rows()), n_(item.columns()) {}

  /// With duals, each must be zero or point to a bound that binds.
  PIVOTRY_HOST_DEVICE bool is_feasible(const Precise* x, const Precise* duals = nullptr) const {
    bool passed = true;
    team_.for_each(n_, [&](int j) { passed &= holds({x[j]}, j, 0); });
    multiply(x, [&](int i, const Sum& activity) {
      passed &= holds(activity, n_ + i, duals == nullptr ? 0 : duals[i].high);
    });
    return !batch::any_member(team_, !passed);
  }

  /// It gives take(j, reduced cost) for each column.
  template <class Take>
  PIVOTRY_HOST_DEVICE bool is_optimal(const Precise* x, const Precise* duals, Take take) const {
    bool passed = true;
    multiply_transposed(duals, [&](int j, const Sum& price) {
      const Miss excess(price, item_.cost(j));
      const double reduced = excess.is_none() ? 0 : -excess.amount;
      passed &= (reduced == 0 || excess.is_toward(excess.amount)) && holds({x[j]}, j, reduced);
      take(j, reduced);
    });
    return !batch::any_member(team_, !passed) && is_feasible(x, duals);
  }

  /// The margin is the least y·r over the rows' bounds, and the least (−Aᵀy)·x over the columns'.
  /// It must outlast a change of slack(j) in each variable's multiplier.
  template <class Slack>
  PIVOTRY_HOST_DEVICE bool is_farkas(const Precise* y, Slack slack) const {
    Sum margin;
    batch::Total doubt;
    const auto add = [&](Precise multiplier, double error, int j) {
      const double bound = multiplier.high > 0 ? item_.lower(j) : item_.upper(j);
      margin.add(multiplier, bound);
      doubt.value +=
          error <= std::fabs(multiplier.high) ? (error + slack(j)) * std::fabs(bound) : HUGE_VAL;
    };
    team_.for_each(m_, [&](int i) {
      if (y[i].high != 0) add(y[i], 0, n_ + i);
    });
    multiply_transposed(y, [&](int j, const Sum& combined) {
      if (!Miss(combined, 0).is_none()) add(-combined.value, combined.error(), j);
    });
    margin = team_.merged(margin);
    return team_.merged(doubt).value + margin.error() < margin.value.high;
  }

  PIVOTRY_HOST_DEVICE bool is_ray(const Precise* direction) const {
    bool passed = true;
    const auto require_free = [&](const Sum& movement, int j) {
      const Miss miss(movement, 0);
      const double bound = miss.amount < 0 ? item_.lower(j) : item_.upper(j);
      passed &= miss.is_none() || (miss.is_toward(miss.amount) && std::isinf(bound));
    };
    team_.for_each(n_, [&](int j) { require_free({direction[j]}, j); });
    multiply(direction, [&](int i, const Sum& movement) { require_free(movement, n_ + i); });
    const Sum cost = cost_of(direction);
    return !batch::any_member(team_, !passed) && cost.error() < -cost.value.high;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE Sum cost_of(const Precise* x) const {
    Sum cost;
    team_.for_each(n_, [&](int j) { cost.add(x[j], item_.cost(j)); });
    return team_.merged(cost);
  }

 private:
  // The difference between a sum and a finite number of the model. A NaN passes no test.
  struct Miss {
    PIVOTRY_HOST_DEVICE Miss(const Sum& sum, double target)
        : amount((sum.value - target).high),
          doubt(sum.error()),
          allowed(kExact * (sum.size + std::fabs(target))) {}

    [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_none() const {
      return std::fabs(amount) + doubt <= allowed;
    }
    [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_toward(double side) const {
      return (side > 0 ? amount : -amount) > doubt;
    }

    double amount;
    double doubt;
    double allowed;
  };

  // Whether variable j is within its bounds, and at the one that its multiplier points to.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool holds(const Sum& value, int j, double multiplier) const {
    const auto holds_at = [&](double bound, double side) {
      const bool must_bind = !(side * multiplier <= 0);
      if (std::isinf(bound)) return !must_bind;
      const Miss distance(value, bound);
      return distance.is_none() || (!must_bind && distance.is_toward(side));
    };
    return std::isfinite(value.value.high) && holds_at(item_.lower(j), 1) &&
           holds_at(item_.upper(j), -1);
  }

  template <class Finish>
  PIVOTRY_HOST_DEVICE void multiply(const Precise* x, Finish finish) const {
    team_.template sum_lines<Sum>(
        m_, n_, [&](int j) { return x[j].high != 0; },
        [&](Sum& sum, int i, int j) { sum.add(x[j], item_(i, j)); }, finish);
  }

  template <class Finish>
  PIVOTRY_HOST_DEVICE void multiply_transposed(const Precise* y, Finish finish) const {
    team_.template sum_lines<Sum>(
        n_, m_, [&](int i) { return y[i].high != 0; },
        [&](Sum& sum, int j, int i) { sum.add(y[i], item_(i, j)); }, finish);
  }

  Team& team_;
  const batch::Item& item_;
  int m_;
  int n_;
};

}  // namespace pivotry::lp::checking
