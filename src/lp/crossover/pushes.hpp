// Crossover's two kinds of push, on an executor of lp/simplex/pivoting.hpp. Each keeps the point
// feasible and complementary, and leaves one variable fewer that no vertex could have.
//
//     Dual: a basic variable's reduced cost goes to zero, unless a nonbasic one's gets there first.
//     Primal: a nonbasic variable goes to a bound, unless a basic one gets to its own first.
//
// If the other gets there first, the two change places.
//
// Megiddo, "On finding primal- and dual-optimal bases", 1991.
#pragma once

#include <cmath>

#include "lp/simplex/pivoting.hpp"

namespace pivotry::lp {

/// Where a superbasic variable is pushed: to its nearer bound, or to zero if it has none.
PIVOTRY_HOST_DEVICE inline double push_target(const State& s, int j) {
  const double value = s.superbasic_value(j);
  const double bound = value - s.lower[j] <= s.upper[j] - value ? s.lower[j] : s.upper[j];
  return std::isinf(bound) ? 0 : bound;
}

PIVOTRY_HOST_DEVICE inline bool is_superbasic(const State& s, int j) {
  return s.place[j] == Place::at_zero && s.superbasic_value(j) != push_target(s, j);
}

/// Leaves a nonbasic variable at this value.
PIVOTRY_HOST_DEVICE inline void rest_at(const State& s, int j, double value) {
  s.superbasic_value(j) = value;
  s.place[j] = value == s.lower[j]   ? Place::at_lower
               : value == s.upper[j] ? Place::at_upper
                                     : Place::at_zero;
}

template <class Executor>
class Pushes : PivotBase<Executor> {
 public:
  PIVOTRY_HOST_DEVICE Pushes(Executor& executor, const State& state, const Rules& rules)
      : PivotBase<Executor>(executor, state, rules) {}

  PIVOTRY_HOST_DEVICE Run run(bool are_dual) {
    if (are_dual) {
      executor_.for_each_position([&](int i) { offer_basic(i); });
    } else {
      executor_.for_each_variable([&](int j) { offer_superbasic(j); });
    }
    return this->repeat(
        [&] { return executor_.best_candidate(); },
        [&](int index) { return are_dual ? push_dual(index) : push_primal(index); });
  }

 private:
  using Base = PivotBase<Executor>;
  using Base::add_bound_breakpoint;
  using Base::check_pivot;
  using Base::executor_;
  using Base::rules_;
  using Base::run_;
  using Base::s_;

  // In the order of the positions, where neighbours share their part of the factors.
  PIVOTRY_HOST_DEVICE void offer_basic(int position) {
    const bool counts = s_.reduced[s_.basic[position]] != 0;
    executor_.offer_candidate(position, counts ? rank(1, position) : kNoCandidate);
  }

  // The shortest first, since those seldom pivot.
  PIVOTRY_HOST_DEVICE void offer_superbasic(int j) {
    const double distance = std::fabs(s_.superbasic_value(j) - push_target(s_, j));
    executor_.offer_candidate(j, is_superbasic(s_, j) ? rank(1 / distance, j) : kNoCandidate);
  }

  // The variable stands at the bound that its reduced cost points to, so no value changes.
  PIVOTRY_HOST_DEVICE Stop push_dual(int position) {
    const int leaving = run_.variable = s_.basic[position];
    const double reduced = s_.reduced[leaving];
    const double whole_step = std::fabs(reduced);
    const Candidates candidates{s_, reduced > 0 ? 1.0 : -1.0, rules_.negligible};
    if constexpr (Executor::kEstimatesWeights) executor_.measure_weight(position);
    const double weight = executor_.weight(position);
    executor_.price(position, candidates, [&](int j, double alpha) {
      const double size = std::fabs(alpha);
      const double slack = candidates.direction(alpha) * s_.reduced[j];
      if (slack + rules_.dual_tolerance >= whole_step * size) return;
      if (slack > executor_.max_step() * size) return;
      executor_.add_breakpoint({slack / size, static_cast<float>(size), j}, kWholeSlope);
    });
    executor_.sync();

    const int chosen = harris_test(executor_, rules_.dual_tolerance, 0);
    if (chosen < 0) {
      executor_.subtract_row(reduced, {position, leaving, leaving, 1},
                             [&](int j) { s_.reduced[j] = 0; });
      executor_.revisit(position, [&](int i) {
        i == position ? executor_.offer_candidate(i, kNoCandidate) : offer_basic(i);
      });
      return Stop::none;
    }
    const int entering = executor_.breakpoint(chosen).index;
    const double step = candidates.side * executor_.breakpoint(chosen).step();
    const Swap swap{position, leaving, entering, executor_.row_entry(entering)};
    if (const Stop stop = check_pivot(swap, weight); stop != Stop::none) return stop;

    executor_.exchange(swap, [&](int i, double, double, double) {
      if (i != position) return offer_basic(i);
      s_.basic[i] = entering;
      s_.values[i] = s_.superbasic_value(entering);
      executor_.offer_candidate(i, kNoCandidate);
    });
    executor_.subtract_row(step, swap, [&](int j) {
      s_.reduced[j] = j == leaving ? reduced - step : 0;
      if (j == leaving) {
        rest_at(s_, j, reduced > 0 ? s_.lower[j] : s_.upper[j]);
      } else {
        s_.place[j] = Place::basic;
      }
    });
    return Stop::none;
  }

  // The variable has no reduced cost, so no dual changes.
  PIVOTRY_HOST_DEVICE Stop push_primal(int entering) {
    run_.variable = entering;
    const double start = s_.superbasic_value(entering);
    const double target = push_target(s_, entering);
    const int direction = target > start ? 1 : -1;
    executor_.ftran_column(
        entering, [&](int i, double alpha) { add_bound_breakpoint(i, direction * alpha); });
    executor_.sync();

    const int chosen = harris_test(executor_, rules_.primal_tolerance, 0);
    if (chosen < 0 || std::fabs(target - start) <= executor_.breakpoint(chosen).step()) {
      executor_.for_each_in_column(
          [&](int i, double alpha) { s_.values[i] -= alpha * (target - start); });
      executor_.for_each_in_row([&](int j, double /*alpha*/) {
        if (j == entering) rest_at(s_, j, target);
        offer_superbasic(j);
      });
      return Stop::none;
    }
    const int position = executor_.breakpoint(chosen).index;
    const double move = direction * executor_.breakpoint(chosen).step();
    const Swap swap{position, s_.basic[position], entering, executor_.column_entry(position)};
    if constexpr (Executor::kEstimatesWeights) executor_.measure_weight(position);
    const double weight = executor_.weight(position);
    executor_.price(position);
    executor_.sync();
    if (const Stop stop = check_pivot(swap, weight); stop != Stop::none) return stop;

    executor_.exchange(swap, [&](int i, double alpha, double, double) {
      if (i == position) s_.basic[i] = entering;
      s_.values[i] = i == position ? start + move : s_.values[i] - alpha * move;
    });
    executor_.for_each_in_row([&](int j, double /*alpha*/) {
      if (j == entering) s_.place[j] = Place::basic;
      if (j == swap.leaving) rest_at(s_, j, direction * swap.pivot > 0 ? s_.lower[j] : s_.upper[j]);
      offer_superbasic(j);
    });
    return Stop::none;
  }
};

}  // namespace pivotry::lp
