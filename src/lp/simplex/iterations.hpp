// The dual and the primal iteration of the revised simplex method, written once for every device
// and every kind of basis.
//
//     Dual: CHUZR by steepest edge, BTRAN and PRICE for the pivot row, CHUZC by the bound-flipping
//           ratio test, FTRAN for the entering column and the flips, and the update.
//     Primal: CHUZC by Devex, FTRAN, CHUZR by Harris's ratio test, BTRAN and PRICE, and the update.
//
// Forrest and Goldfarb, "Steepest-edge simplex algorithms for linear programming", 1992.
// Harris, "Pivot selection methods of the Devex LP code", 1973.
#pragma once

#include <cmath>

#include "lp/simplex/pivoting.hpp"

namespace pivotry::lp {

template <class Executor>
class Iterations : PivotBase<Executor> {
 public:
  PIVOTRY_HOST_DEVICE Iterations(Executor& executor, const State& state, const Rules& rules)
      : PivotBase<Executor>(executor, state, rules) {}

  template <Iteration kKind>
  PIVOTRY_HOST_DEVICE Run run() {
    if constexpr (kKind == Iteration::dual) {
      executor_.for_each_position([&](int i) { offer_leaving(i, executor_.weight(i)); });
      return this->repeat([&] { return best_by_exact_weight(); },
                          [&](int position) { return dual_iteration(position); });
    } else {
      executor_.for_each_variable([&](int j) { offer_entering(j); });
      return this->repeat([&] { return executor_.best_candidate(); },
                          [&](int entering) { return primal_iteration(entering); });
    }
  }

 private:
  using Base = PivotBase<Executor>;
  using Base::add_bound_breakpoint;
  using Base::check_pivot;
  using Base::executor_;
  using Base::rules_;
  using Base::run_;
  using Base::s_;

  // Dual steepest edge: the largest infeasibility² / weight leaves.
  PIVOTRY_HOST_DEVICE void offer_leaving(int position, double weight) {
    const int j = s_.basic[position];
    const double excess = s_.excess(j, s_.values[position]);
    const Rank counts = Rank{std::fabs(excess) > rules_.primal_tolerance} & Rank{!s_.rejected[j]};
    executor_.offer_candidate(position, counts * rank(excess * excess / weight, position));
  }

  // If the best row owes its rank to an estimate far below its weight, it is ranked again.
  PIVOTRY_HOST_DEVICE Rank best_by_exact_weight() {
    if constexpr (Executor::kEstimatesWeights) {
      for (Rank best = executor_.best_candidate(); best != kNoCandidate;
           best = executor_.best_candidate()) {
        const int position = index_of(best);
        const double estimate = executor_.weight(position);
        if (!(executor_.measure_weight(position) > 4 * estimate)) return best;
        offer_leaving(position, executor_.weight(position));
      }
    }
    return executor_.best_candidate();
  }

  // Devex: the largest dual infeasibility² / reference weight enters.
  PIVOTRY_HOST_DEVICE void offer_entering(int j) {
    const double infeasibility = s_.dual_infeasibility(j);
    const bool counts = infeasibility > rules_.dual_tolerance && !s_.rejected[j];
    executor_.offer_candidate(
        j, counts ? rank(infeasibility * infeasibility / s_.devex_weights[j], j) : kNoCandidate);
  }

  // The basic variable at `position` leaves for the bound that it violates.
  PIVOTRY_HOST_DEVICE Stop dual_iteration(int position) {
    const int leaving = run_.variable = s_.basic[position];
    const double excess = s_.excess(leaving, s_.values[position]);
    const double weight = executor_.weight(position);
    const double slope = std::fabs(excess) - rules_.primal_tolerance / 2;
    const Candidates candidates{s_, excess > 0 ? 1.0 : -1.0, rules_.negligible};
    const auto direction = [&](double alpha) { return candidates.direction(alpha); };

    executor_.price(position, candidates, [&](int j, double alpha) {
      const double size = std::fabs(alpha);
      const double slack = direction(alpha) * s_.reduced[j];
      if (slack > executor_.max_step() * size) return;
      executor_.add_breakpoint({slack / size, static_cast<float>(size), j},
                               slope_drop(size * (s_.upper[j] - s_.lower[j]), slope));
    });
    executor_.sync();

    const int first = rules_.has_boxes ? executor_.first_bucket_not_passed() : 0;
    const int chosen = bound_flipping_test(executor_, rules_.dual_tolerance, first);
    if (chosen < 0) return Stop::unblocked;
    const int entering = executor_.breakpoint(chosen).index;
    const double step = executor_.breakpoint(chosen).step();
    const double pivot = executor_.row_entry(entering);
    const Swap swap{position, leaving, entering, pivot};
    if (const Stop stop = check_pivot(swap, weight); stop != Stop::none) return stop;

    const auto is_passed = [&](const Breakpoint& point) {
      return bucket_of(point) < first && point.step() < step;
    };
    const auto change_of = [&](int j) {
      return direction(executor_.row_entry(j)) * (s_.upper[j] - s_.lower[j]);
    };
    const double removed = first == 0 ? 0 : executor_.flip(is_passed, change_of);

    const double bound = direction(pivot) > 0 ? s_.lower[entering] : s_.upper[entering];
    const double move = (excess - removed) / pivot;
    executor_.exchange(swap, [&](int i, double alpha, double flipped, double new_weight) {
      if (i == position) {
        s_.basic[i] = entering;
        s_.values[i] = (std::isinf(bound) ? 0 : bound) + move;
      } else {
        s_.values[i] -= flipped + alpha * move;
      }
      offer_leaving(i, new_weight);
    });

    const double dual_step = excess > 0 ? step : -step;
    executor_.subtract_row(dual_step, swap, [&](int j) {
      if (j == leaving) {
        set(j, excess > 0 ? Place::at_upper : Place::at_lower, -dual_step);
        return;
      }
      // If its sign was wrong, the step is zero, and a shift of its cost makes that exact.
      if (step == 0) s_.cost[j] -= s_.reduced[j];
      set(j, Place::basic, 0);
    });
    return Stop::none;
  }

  // The variable `entering` moves until it or a basic variable meets a bound.
  PIVOTRY_HOST_DEVICE Stop primal_iteration(int entering) {
    run_.variable = entering;
    const double reduced = s_.reduced[entering];
    const double entering_weight = s_.devex_weights[entering];
    const double start = s_.nonbasic_value(entering);
    const double range = s_.upper[entering] - s_.lower[entering];
    const int direction = reduced < 0 ? 1 : -1;

    executor_.ftran_column(
        entering, [&](int i, double alpha) { add_bound_breakpoint(i, direction * alpha); });
    executor_.sync();

    const int chosen = harris_test(executor_, rules_.primal_tolerance, 0);
    if (chosen < 0 && std::isinf(range)) return Stop::unblocked;
    if (chosen < 0 || range <= executor_.breakpoint(chosen).step()) {
      flip_entering(entering, direction * range);
      return Stop::none;
    }
    const int position = executor_.breakpoint(chosen).index;
    const double move = direction * executor_.breakpoint(chosen).step();
    const int leaving = s_.basic[position];
    const double last_value = s_.values[position];
    const double pivot = executor_.column_entry(position);
    if constexpr (Executor::kEstimatesWeights) executor_.measure_weight(position);
    const double weight = executor_.weight(position);
    const Place stop_at = direction * pivot > 0 ? Place::at_lower : Place::at_upper;

    executor_.price(position);
    executor_.sync();
    const Swap swap{position, leaving, entering, pivot};
    if (const Stop stop = check_pivot(swap, weight); stop != Stop::none) return stop;

    executor_.exchange(swap, [&](int i, double alpha, double, double) {
      if (i == position) s_.basic[i] = entering;
      s_.values[i] = i == position ? start + move : s_.values[i] - alpha * move;
    });
    executor_.for_each_in_row([&](int j, double alpha) {
      const double ratio = (j == leaving ? 1 : alpha) / pivot;
      const double devex = ratio * ratio * entering_weight;
      if (j == entering) {
        set(j, Place::basic, 0);
      } else if (j == leaving) {
        set(j, stop_at, -ratio * reduced);
        // If it was past its bound, the step is zero, and a shift of the bound makes that exact.
        if (move == 0) move_bound(j, last_value);
        s_.devex_weights[j] = std::fmax(devex, 1.0);
      } else {
        s_.reduced[j] -= ratio * reduced;
        raise(s_.devex_weights[j], devex);
      }
      if constexpr (requires { executor_.edge_weight(j); })
        s_.devex_weights[j] = executor_.edge_weight(j);
      offer_entering(j);
    });
    return Stop::none;
  }

  PIVOTRY_HOST_DEVICE static void raise(double& value, double floor) {
    value = floor > value ? floor : value;
  }

  // The entering variable reaches its own other bound, and the basis stays.
  PIVOTRY_HOST_DEVICE void flip_entering(int entering, double move) {
    executor_.for_each_in_column([&](int i, double alpha) { s_.values[i] -= alpha * move; });
    executor_.for_each_in_row([&](int j, double /*alpha*/) {
      if (j == entering) s_.place[j] = move > 0 ? Place::at_upper : Place::at_lower;
      offer_entering(j);
    });
  }

  PIVOTRY_HOST_DEVICE void set(int j, Place place, double reduced) {
    s_.place[j] = place;
    s_.reduced[j] = reduced;
  }

  // Moves the bound that j stands at. A fixed variable stays fixed.
  PIVOTRY_HOST_DEVICE void move_bound(int j, double value) {
    const bool fixed = s_.lower[j] == s_.upper[j];
    if (fixed || s_.place[j] == Place::at_lower) s_.lower[j] = value;
    if (fixed || s_.place[j] == Place::at_upper) s_.upper[j] = value;
  }
};

/// For an executor on the host.
template <class Executor>
Run iterate_on(Executor& executor, Iteration kind, const State& state, const Rules& rules) {
  Iterations iterations(executor, state, rules);
  return is_dual(kind) ? iterations.template run<Iteration::dual>()
                       : iterations.template run<Iteration::primal>();
}

}  // namespace pivotry::lp
