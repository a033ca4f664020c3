// The executor of lp/simplex/pivoting.hpp for a team, over a tableau. Pricing and FTRAN only copy a
// line of it, and its one pass in an iteration gives exact steepest-edge weights.
#pragma once

#include "lp/batch/team.hpp"
#include "lp/batch/workspace.hpp"
#include "lp/simplex/pivoting.hpp"

namespace pivotry::lp::batch {

/// The infeasibility that counts as none. What it hides, the proof leaves to the full solver.
inline constexpr double kTolerance = 1e-9;

template <class Team, Iteration kKind>
class Executor {
  static constexpr bool kIsDual = kKind == Iteration::dual;
  static constexpr Norms kNorms = kIsDual ? Norms::of_rows : Norms::of_columns;

 public:
  static constexpr bool kEstimatesWeights = false;

  PIVOTRY_HOST_DEVICE Executor(Team& team, const Workspace& w)
      : team_(team), w_(w), t_(w.tableau), listed_(kIsDual ? t_.slots : t_.rows) {
    team_.for_each(t_.rows, [&](int i) { w_.column[i] = 0; });
    team_.for_each(t_.stride, [&](int slot) { w_.multiples[slot] = 0; });
    team_.sync();
    team_.template eliminate<kNorms>(t_, w_.column, w_.multiples, w_.weights);
    team_.sync();
  }

  PIVOTRY_HOST_DEVICE void sync() { team_.sync(); }

  PIVOTRY_HOST_DEVICE void offer_candidate(int /*index*/, Rank candidate) {
    best_ = larger(best_, candidate);
  }
  PIVOTRY_HOST_DEVICE Rank best_candidate() {
    const Rank best = team_.largest(best_);
    best_ = kNoCandidate;
    return best;
  }

  /// The primal method only tests its pivots by it.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double weight(int position) const {
    return kIsDual ? w_.weights[position] : 1;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double edge_weight(int j) const {
    return w_.weights[w_.slot_of[j]];
  }

  template <class Visit>
  PIVOTRY_HOST_DEVICE void for_each_position(Visit visit) const {
    team_.for_each(t_.rows, visit);
  }

  /// The nonbasic ones, which is all that can be offered.
  template <class Visit>
  PIVOTRY_HOST_DEVICE void for_each_variable(Visit visit) const {
    team_.for_each(t_.slots, [&](int slot) {
      const int j = w_.variable_at[slot];
      w_.state.devex_weights[j] = w_.weights[slot];
      visit(j);
    });
  }

  template <class Visit>
  PIVOTRY_HOST_DEVICE void for_each_in_column(Visit visit) const {
    for_each_position([&](int i) { visit(i, w_.column[i]); });
  }

  template <class Visit>
  PIVOTRY_HOST_DEVICE void for_each_in_row(Visit visit) const {
    team_.for_each(t_.slots, [&](int slot) {
      if (slot == pivot_slot_) visit(entering_, w_.row[slot]);
      visit(w_.variable_at[slot], w_.row[slot]);
    });
  }

  template <class Finish>
  PIVOTRY_HOST_DEVICE void subtract_row(double step, const Swap& swap, Finish finish) const {
    team_.for_each(t_.slots, [&](int slot) {
      const int j = slot == pivot_slot_ ? swap.entering : w_.variable_at[slot];
      w_.state.reduced[j] -= step * w_.row[slot];
      if (slot != pivot_slot_) return;
      finish(swap.entering);
      finish(swap.leaving);
    });
  }

  PIVOTRY_HOST_DEVICE void price(int position) const {
    const double* const row = t_.row(position);
    team_.for_each(t_.slots, [&](int slot) { w_.row[slot] = row[slot]; });
  }

  template <class Visit>
  PIVOTRY_HOST_DEVICE void price(int position, const Candidates& wanted, Visit visit) {
    const double* const row = t_.row(position);
    has_flips_ = false;
    max_step_ = HUGE_VAL;
    team_.for_each(t_.slots, [&](int slot) {
      const double alpha = w_.row[slot] = row[slot];
      w_.breakpoints[at_ = slot].size = 0;
      if (wanted(w_.variable_at[slot], alpha)) visit(w_.variable_at[slot], alpha);
    });
  }

  template <class Visit>
  PIVOTRY_HOST_DEVICE void ftran_column(int j, Visit visit) {
    const int slot = w_.slot_of[j];
    pivot_slot_ = -1;
    max_step_ = HUGE_VAL;
    for_each_position([&](int i) {
      w_.breakpoints[at_ = i].size = 0;
      visit(i, w_.column[i] = t_(i, slot));
    });
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE double row_entry(int j) const { return w_.row[w_.slot_of[j]]; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double column_entry(int position) const {
    return w_.column[position];
  }
  /// A tableau that has drifted is found out by the proof.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double row_error(int /*position*/, int /*entering*/) const {
    return 0;
  }

  /// Each member has its own, from the breakpoints that it has seen.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double max_step() const { return max_step_; }

  PIVOTRY_HOST_DEVICE void add_breakpoint(const Breakpoint& point, std::uint32_t drop) {
    w_.breakpoints[at_] = point;
    if constexpr (kIsDual) w_.slope_drops[at_] = drop;
    if (drop == kWholeSlope)
      max_step_ =
          std::fmin(max_step_, point.step() + static_cast<float>(2 * kTolerance) / point.size);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE const Breakpoint& breakpoint(int at) const {
    return w_.breakpoints[at];
  }

  template <class Key>
  PIVOTRY_HOST_DEVICE std::uint64_t largest(Key key) const {
    std::uint64_t most = 0;
    for_each_breakpoint(
        [&](int /*at*/, const Breakpoint& point) { most = larger(most, key(point)); });
    return team_.largest(most);
  }

  template <class Key>
  PIVOTRY_HOST_DEVICE int find_best(Key key) const {
    const Rank best = largest(key);
    if (best == kNoCandidate) return -1;
    return kIsDual ? w_.slot_of[index_of(best)] : index_of(best);
  }

  /// By bisection, unless the first bucket uses up the slope.
  PIVOTRY_HOST_DEVICE int first_bucket_not_passed() const {
    const auto stops_by = [&](int bucket) {
      Total drops;
      for_each_breakpoint([&](int at, const Breakpoint& point) {
        if (bucket_of(point) <= bucket) drops.value += w_.slope_drops[at];
      });
      return team_.merged(drops).value >= kWholeSlope;
    };
    int passed = kBuckets - static_cast<int>(largest([](const Breakpoint& point) -> std::uint64_t {
                   return kBuckets - bucket_of(point);
                 }));
    if (passed == kBuckets || stops_by(passed)) return 0;
    int stopped = kBuckets;
    for (int leap = 16; stopped - passed > 1; leap *= 2) {
      const int half = (stopped - passed) / 2;
      const int middle = passed + (leap < half ? leap : half);
      (stops_by(middle) ? stopped : passed) = middle;
    }
    return stopped;
  }

  template <class Chosen, class Change>
  PIVOTRY_HOST_DEVICE double flip(Chosen chosen, Change change) {
    has_flips_ = true;
    return total(team_, t_.slots, [&](int slot) {
      const Breakpoint& point = w_.breakpoints[slot];
      const double amount = w_.flips[slot] =
          point.size != 0 && chosen(point) ? change(point.index) : 0;
      if (amount != 0) w_.state.place[point.index] = amount > 0 ? Place::at_upper : Place::at_lower;
      return w_.row[slot] * amount;
    });
  }

  // With the pivot's row and column cleared first, one rank-one update makes the whole new tableau.
  template <class Visit>
  PIVOTRY_HOST_DEVICE void exchange(const Swap& swap, Visit visit) {
    if (has_flips_) add_up_flips();
    entering_ = swap.entering;
    pivot_slot_ = w_.slot_of[swap.entering];
    const double reciprocal = 1 / swap.pivot;
    for_each_position([&](int i) {
      if (i == swap.position) {
        w_.column[i] = -1;
        return;
      }
      w_.column[i] = t_(i, pivot_slot_);
      t_(i, pivot_slot_) = 0;
    });
    double* const pivot_row = t_.row(swap.position);
    team_.for_each(t_.slots, [&](int slot) {
      w_.multiples[slot] = (slot == pivot_slot_ ? 1 : w_.row[slot]) * reciprocal;
      pivot_row[slot] = 0;
    });
    team_.sync();
    team_.template eliminate<kNorms>(t_, w_.column, w_.multiples, w_.weights);
    team_.for_each(1, [&](int /*one*/) {
      w_.variable_at[pivot_slot_] = swap.leaving;
      w_.slot_of[swap.leaving] = pivot_slot_;
    });
    team_.sync();
    for_each_position(
        [&](int i) { visit(i, w_.column[i], has_flips_ ? w_.flipped[i] : 0, weight(i)); });
  }

 private:
  PIVOTRY_HOST_DEVICE static std::uint64_t larger(std::uint64_t a, std::uint64_t b) {
    return a > b ? a : b;
  }

  template <class Visit>
  PIVOTRY_HOST_DEVICE void for_each_breakpoint(Visit visit) const {
    team_.for_each(listed_, [&](int at) {
      if (w_.breakpoints[at].size != 0) visit(at, w_.breakpoints[at]);
    });
  }

  PIVOTRY_HOST_DEVICE void add_up_flips() const {
    team_.template sum_lines<Total>(
        t_.rows, t_.slots, [&](int slot) { return w_.flips[slot] != 0; },
        [&](Total& sum, int i, int slot) { sum.value += t_(i, slot) * w_.flips[slot]; },
        [&](int i, Total sum) { w_.flipped[i] = sum.value; });
    team_.sync();
  }

  Team& team_;
  const Workspace& w_;
  const Tableau& t_;
  int listed_;
  /// This member's best offer, and where the breakpoint of its visit goes.
  Rank best_ = kNoCandidate;
  int at_ = 0;
  double max_step_ = HUGE_VAL;
  /// Of the iteration's exchange, or −1 before it.
  int pivot_slot_ = -1;
  int entering_ = -1;
  bool has_flips_ = false;
};

}  // namespace pivotry::lp::batch
