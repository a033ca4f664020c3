// What the iterations of the simplex method share with crossover's pushes.
//
// Both run on an Executor. On a GPU every thread of the grid runs this code with the same values,
// and the executor shares out the visits. So between two calls of sync(), nothing that a visit
// writes is read anywhere else. An executor supplies:
//
//   offer_candidate(index, rank), best_candidate()
//       The argmax of pricing, which sync() completes. An executor that does not visit every index
//       keeps the others' last ranks.
//   add_breakpoint(breakpoint, slope_drop)
//       Adds to the ratio test's list, which sync() completes. One beyond max_step() cannot matter.
//   largest(f), find_best(f), breakpoint(at), first_bucket_not_passed()
//       Read that list.
//   flip(chosen, change)
//       Moves the chosen breakpoints' variables to their other bounds.
//   for_each_variable(visit), for_each_position(visit)
//   revisit(position, visit)
//       Visits that position, and any other whose rank would otherwise be forgotten.
//   weight(position)
//       The dual steepest-edge weight: the squared norm of that row of B⁻¹. If the executor
//       kEstimatesWeights, measure_weight(position) makes it exact.
//   edge_weight(j), if it has one
//       The primal steepest-edge weight after an exchange, which then replaces Devex's estimate.
//   price(position, wanted, visit)
//       Visits each wanted (j, α) of the nonbasic part of that row of B⁻¹·[A −I]. After sync(),
//       row_entry(j) gives any entry, and row_error(position, entering) an estimate of their error.
//   ftran_column(j, visit)
//       Visits each (position, α) of column j of B⁻¹·[A −I]. After sync(), column_entry(position)
//       gives any entry.
//   for_each_in_row(visit), for_each_in_column(visit)
//       Visit those again: at least the nonzeros, and the entering and the leaving variable.
//   exchange(swap, visit)
//       Updates the inverse about the row last priced, and visits each (position, α, effect of the
//       flips, new weight) that changes. The α and the effect may come in two visits.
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

template <class Executor>
class PivotBase {
 protected:
  PIVOTRY_HOST_DEVICE PivotBase(Executor& executor, const State& state, const Rules& rules)
      : executor_(executor), s_(state), rules_(rules) {}

  /// Calls iterate(index) for the best of the offered candidates, which choose() finds, until there
  /// is none or the run must stop.
  template <class Choose, class Iterate>
  PIVOTRY_HOST_DEVICE Run repeat(Choose choose, Iterate iterate) {
    for (;; ++run_.iterations) {
      executor_.sync();
      const Rank best = choose();
      if (best == kNoCandidate) run_.stop = Stop::finished;
      if (best == kNoCandidate || run_.iterations == rules_.iterations) break;
      run_.stop = iterate(index_of(best));
      if (run_.stop != Stop::none) break;
    }
    return run_;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE Stop check_pivot(const Swap& swap, double weight) const {
    constexpr double kLargestError = 1e-7;  // Of the pivot.
    constexpr double kRounding = 1e-14;     // Of the row's norm. No inverse does much better.
    constexpr double kLargeNorm = 1e4;
    const double error = executor_.row_error(swap.position, swap.entering);
    const double size = std::fabs(swap.pivot);
    const double norm = std::sqrt(weight);
    const double allowed = kLargestError * (size < 1 ? size : 1) + kRounding * norm;
    const bool can_improve = !rules_.fresh || run_.iterations > 0;
    if (can_improve && !(error <= allowed)) return Stop::inaccurate;
    const bool large = size >= rules_.smallest_pivot * (1 + norm / kLargeNorm);
    return large ? Stop::none : Stop::small_pivot;
  }

  /// The step at which the basic variable at `position` meets a bound, as it falls at this rate.
  PIVOTRY_HOST_DEVICE void add_bound_breakpoint(int position, double rate) {
    const int j = s_.basic[position];
    const double size = std::fabs(rate);
    const double value = s_.values[position];
    const double slack = rate > 0 ? value - s_.lower[j] : s_.upper[j] - value;
    if (size <= rules_.negligible || std::isinf(slack) || slack > executor_.max_step() * size)
      return;
    executor_.add_breakpoint({slack / size, static_cast<float>(size), position}, kWholeSlope);
  }

  Executor& executor_;
  const State& s_;
  const Rules& rules_;
  Run run_;
};

}  // namespace pivotry::lp
