// The dual and the primal iteration, written once for every device and every kind of basis.
//
// They run on a Machine. On a GPU every thread of the grid runs this code with the same values, and
// the machine shares out the visits. So between two calls of meet(), nothing that a visit writes is
// read anywhere else. A machine supplies:
//
//   nominate(index, rank), winner()  An election, which meet() closes. A machine that does not
//                                    visit every index keeps the others' last nominations.
//   post(breakpoint, share)          Adds to the list of breakpoints, which meet() closes. One
//                                    beyond horizon() cannot matter.
//   largest(f), find_best(f), breakpoint(at), first_bucket_not_passed()
//                                    Read that list.
//   flip(chosen, change)             Moves the chosen breakpoints' variables to their other bounds.
//   for_each_variable(visit), for_each_position(visit)
//   weight(position)                 The squared norm of that row of the inverse. If the machine
//                                    kEstimatesWeights, measure_weight(position) makes it exact.
//   price(position, wanted, visit)   Visits each wanted (j, α) of the nonbasic part of that row of
//                                    B⁻¹·[A −I]. After meet(), row_entry(j) gives any entry, and
//                                    row_error(position, entering) an estimate of their error.
//   solve_column(j, visit)           Visits each (position, α) of column j of B⁻¹·[A −I]. After
//                                    meet(), column_entry(position) gives any entry.
//   for_each_in_row(visit), for_each_in_column(visit)
//                                    Visit those again: at least the nonzeros, and the entering and
//                                    the leaving variable.
//   exchange(swap, visit)            Updates the inverse about the row last priced, and visits each
//                                    (position, α, effect of the flips, new weight) that changes.
//                                    The α and the effect may come in two visits.
#pragma once

#include <cmath>

#include "lp/simplex/ratio_test.hpp"
#include "lp/simplex/state.hpp"

namespace pivotry::lp {

/// A change of basis.
struct Swap {
  int position;
  int leaving;
  int entering;
  double pivot;
};

/// A nonbasic variable that moves by `change`, to its other bound.
struct Flip {
  int variable;
  double change;
};

/// The variables that could enter the basis in a dual iteration, by their entries in the pivot row.
struct Candidates {
  /// The way that a variable with entry α must move to bring the leaving one toward its bound.
  [[nodiscard]] PIVOTRY_HOST_DEVICE int direction(double alpha) const {
    return 1 - 2 * int{(alpha > 0) != (side > 0)};
  }

  PIVOTRY_HOST_DEVICE bool operator()(int j, double alpha) const {
    return (int{std::fabs(alpha) > negligible} & int{state.can_move(j, direction(alpha))}) != 0;
  }

  const State& state;
  /// 1 if the leaving variable is above its bounds, and −1 if it is below.
  double side;
  double negligible;
};

template <class Machine>
class Iterations {
 public:
  PIVOTRY_HOST_DEVICE Iterations(Machine& machine, const State& state, const Rules& rules)
      : machine_(machine), s_(state), rules_(rules) {}

  template <Method kMethod>
  PIVOTRY_HOST_DEVICE Run run() {
    if constexpr (kMethod == Method::dual) {
      machine_.for_each_position([&](int i) { nominate_to_leave(i, machine_.weight(i)); });
    } else {
      machine_.for_each_variable([&](int j) { nominate_to_enter(j); });
    }
    for (;; ++run_.iterations) {
      machine_.meet();
      const Rank winner = kMethod == Method::dual ? winner_by_true_weight() : machine_.winner();
      if (winner == kNobody) run_.stop = Stop::finished;
      if (winner == kNobody || run_.iterations == rules_.iterations) break;
      if constexpr (kMethod == Method::dual) {
        run_.stop = dual_iteration(index_of(winner));
      } else {
        run_.stop = primal_iteration(index_of(winner));
      }
      if (run_.stop != Stop::none) break;
    }
    return run_;
  }

 private:
  // Dual steepest edge.
  PIVOTRY_HOST_DEVICE void nominate_to_leave(int position, double weight) {
    const int j = s_.basic[position];
    const double excess = s_.excess(j, s_.values[position]);
    const Rank counts = Rank{std::fabs(excess) > rules_.primal_tolerance} & Rank{!s_.barred[j]};
    machine_.nominate(position, counts * rank(excess * excess / weight, position));
  }

  // One that won by an estimate far below its weight stands again.
  PIVOTRY_HOST_DEVICE Rank winner_by_true_weight() {
    if constexpr (Machine::kEstimatesWeights) {
      for (Rank winner = machine_.winner(); winner != kNobody; winner = machine_.winner()) {
        const int position = index_of(winner);
        const double estimate = machine_.weight(position);
        if (!(machine_.measure_weight(position) > 4 * estimate)) return winner;
        nominate_to_leave(position, machine_.weight(position));
      }
    }
    return machine_.winner();
  }

  PIVOTRY_HOST_DEVICE void nominate_to_enter(int j) {
    const double gain = s_.gain(j);
    const bool counts = gain > rules_.dual_tolerance && !s_.barred[j];
    machine_.nominate(j, counts ? rank(gain * gain / s_.reference[j], j) : kNobody);
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE Stop judge(const Swap& swap, double weight) const {
    constexpr double kLargestError = 1e-7;  // Of the pivot.
    constexpr double kRounding = 1e-14;     // Of the row's norm. No inverse does much better.
    constexpr double kLargeNorm = 1e4;
    const double error = machine_.row_error(swap.position, swap.entering);
    const double size = std::fabs(swap.pivot);
    const double norm = std::sqrt(weight);
    const double allowed = kLargestError * (size < 1 ? size : 1) + kRounding * norm;
    const bool can_improve = !rules_.fresh || run_.iterations > 0;
    if (can_improve && !(error <= allowed)) return Stop::inaccurate;
    const bool large = size >= rules_.smallest_pivot * (1 + norm / kLargeNorm);
    return large ? Stop::none : Stop::small_pivot;
  }

  // The basic variable at `position` leaves for the bound that it violates.
  PIVOTRY_HOST_DEVICE Stop dual_iteration(int position) {
    const int leaving = run_.variable = s_.basic[position];
    const double excess = s_.excess(leaving, s_.values[position]);
    const double weight = machine_.weight(position);
    const double slope = std::fabs(excess) - rules_.primal_tolerance / 2;
    const Candidates candidates{s_, excess > 0 ? 1.0 : -1.0, rules_.negligible};
    const auto direction = [&](double alpha) { return candidates.direction(alpha); };

    machine_.price(position, candidates, [&](int j, double alpha) {
      const double size = std::fabs(alpha);
      const double room = direction(alpha) * s_.reduced[j];
      if (room > machine_.horizon() * size) return;
      machine_.post({room / size, static_cast<float>(size), j},
                    slope_share(size * (s_.upper[j] - s_.lower[j]), slope));
    });
    machine_.meet();

    const int first = rules_.has_boxes ? machine_.first_bucket_not_passed() : 0;
    const int chosen = long_step_test(machine_, rules_.dual_tolerance, first);
    if (chosen < 0) return Stop::unblocked;
    const int entering = machine_.breakpoint(chosen).index;
    const double step = machine_.breakpoint(chosen).step();
    const double pivot = machine_.row_entry(entering);
    const Swap swap{position, leaving, entering, pivot};
    if (const Stop stop = judge(swap, weight); stop != Stop::none) return stop;

    const auto is_passed = [&](const Breakpoint& point) {
      return bucket_of(point) < first && point.step() < step;
    };
    const auto change_of = [&](int j) {
      return direction(machine_.row_entry(j)) * (s_.upper[j] - s_.lower[j]);
    };
    const double removed = first == 0 ? 0 : machine_.flip(is_passed, change_of);

    const double bound = direction(pivot) > 0 ? s_.lower[entering] : s_.upper[entering];
    const double move = (excess - removed) / pivot;
    machine_.exchange(swap, [&](int i, double alpha, double flipped, double new_weight) {
      if (i == position) {
        s_.basic[i] = entering;
        s_.values[i] = (std::isinf(bound) ? 0 : bound) + move;
      } else {
        s_.values[i] -= flipped + alpha * move;
      }
      nominate_to_leave(i, new_weight);
    });

    const double dual_step = excess > 0 ? step : -step;
    machine_.subtract_row(dual_step, swap, [&](int j) {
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

  // The step at which the basic variable at `position` meets a bound, as it falls at this rate.
  PIVOTRY_HOST_DEVICE void post_bound(int position, double rate) {
    const int j = s_.basic[position];
    const double size = std::fabs(rate);
    const double value = s_.values[position];
    const double room = rate > 0 ? value - s_.lower[j] : s_.upper[j] - value;
    if (size <= rules_.negligible || std::isinf(room) || room > machine_.horizon() * size) return;
    machine_.post({room / size, static_cast<float>(size), position}, kWholeSlope);
  }

  // The variable `entering` moves until it or a basic variable meets a bound.
  PIVOTRY_HOST_DEVICE Stop primal_iteration(int entering) {
    run_.variable = entering;
    const double reduced = s_.reduced[entering];
    const double reference = s_.reference[entering];
    const double start = s_.nonbasic_value(entering);
    const double range = s_.upper[entering] - s_.lower[entering];
    const int direction = reduced < 0 ? 1 : -1;

    machine_.solve_column(entering, [&](int i, double alpha) { post_bound(i, direction * alpha); });
    machine_.meet();

    const int chosen = harris_test(machine_, rules_.primal_tolerance, 0);
    if (chosen < 0 && std::isinf(range)) return Stop::unblocked;
    if (chosen < 0 || range <= machine_.breakpoint(chosen).step()) {
      cross_range(entering, direction * range);
      return Stop::none;
    }
    const int position = machine_.breakpoint(chosen).index;
    const double move = direction * machine_.breakpoint(chosen).step();
    const int leaving = s_.basic[position];
    const double last_value = s_.values[position];
    const double pivot = machine_.column_entry(position);
    if constexpr (Machine::kEstimatesWeights) machine_.measure_weight(position);
    const double weight = machine_.weight(position);
    const Place stop_at = direction * pivot > 0 ? Place::at_lower : Place::at_upper;

    machine_.price(position);
    machine_.meet();
    const Swap swap{position, leaving, entering, pivot};
    if (const Stop stop = judge(swap, weight); stop != Stop::none) return stop;

    machine_.exchange(swap, [&](int i, double alpha, double, double) {
      if (i == position) s_.basic[i] = entering;
      s_.values[i] = i == position ? start + move : s_.values[i] - alpha * move;
    });
    machine_.for_each_in_row([&](int j, double alpha) {
      const double share = (j == leaving ? 1 : alpha) / pivot;
      const double devex = share * share * reference;
      if (j == entering) {
        set(j, Place::basic, 0);
      } else if (j == leaving) {
        set(j, stop_at, -share * reduced);
        // If it was past its bound, the step is zero, and a shift of the bound makes that exact.
        if (move == 0) move_bound(j, last_value);
        s_.reference[j] = std::fmax(devex, 1.0);
      } else {
        s_.reduced[j] -= share * reduced;
        raise(s_.reference[j], devex);
      }
      nominate_to_enter(j);
    });
    return Stop::none;
  }

  PIVOTRY_HOST_DEVICE static void raise(double& value, double floor) {
    value = floor > value ? floor : value;
  }

  // The entering variable reaches its own other bound, and the basis stays.
  PIVOTRY_HOST_DEVICE void cross_range(int entering, double move) {
    machine_.for_each_in_column([&](int i, double alpha) { s_.values[i] -= alpha * move; });
    machine_.for_each_in_row([&](int j, double /*alpha*/) {
      if (j == entering) s_.place[j] = move > 0 ? Place::at_upper : Place::at_lower;
      nominate_to_enter(j);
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

  Machine& machine_;
  const State& s_;
  const Rules& rules_;
  Run run_;
};

/// For a machine on the host.
template <class Machine>
Run iterate_on(Machine& machine, Method method, const State& state, const Rules& rules) {
  Iterations iterations(machine, state, rules);
  return method == Method::dual ? iterations.template run<Method::dual>()
                                : iterations.template run<Method::primal>();
}

}  // namespace pivotry::lp
