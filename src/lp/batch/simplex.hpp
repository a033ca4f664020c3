// The simplex method in double for one model of a batch, with none of the full solver's remedies:
//
//     until the vertex is primal and dual feasible:
//       if it is primal feasible, perturb the bounds and run the primal method
//       otherwise shift and perturb the costs, and run the dual method
//       restore the costs and the bounds
#pragma once

#include "lp/batch/executor.hpp"
#include "lp/batch/task.hpp"
#include "lp/model/far_bound.hpp"
#include "lp/simplex/iterations.hpp"

namespace pivotry::lp::batch {

/// What double believes.
struct Claim {
  Status status = kLeft;
  /// The basic variable that cannot reach its bounds, or the nonbasic one that nothing blocks.
  int variable = -1;
  int iterations = 0;
};

template <class Team>
class Simplex {
 public:
  PIVOTRY_HOST_DEVICE Simplex(Team& team, const Item& item, const Workspace& w)
      : team_(team), item_(item), w_(w), s_(w.state) {}

  /// It leaves the values and the reduced costs up to date and unperturbed.
  PIVOTRY_HOST_DEVICE Claim run() {
    constexpr int kMostRounds = 8;
    Run last;
    for (int round = 0;; ++round) {
      restore();
      const bool is_feasible = !any(team_, s_.rows, [&](int i) {
        return !(std::fabs(s_.excess(s_.basic[i], s_.values[i])) <= kTolerance);
      });
      if (last.stop == Stop::unblocked && is_feasible == was_primal_)
        return {is_feasible ? Status::unbounded : Status::infeasible, last.variable, iterations_};
      if (is_feasible && !any(team_, s_.variables, [&](int j) { return is_attractive(j); }))
        return {Status::optimal, -1, iterations_};
      if (round == kMostRounds || iterations_ >= most_iterations()) return {};

      // From a start that flips make dual feasible, the dual's long steps are much faster.
      was_primal_ = is_feasible && (round > 0 || any(team_, s_.variables, [&](int j) {
                                      return is_attractive(j) && !is_boxed(j);
                                    }));
      perturbation_ = (round < 2 ? 1000 : 20) * kTolerance;
      if (was_primal_) {
        widen_bounds();
        last = iterate<Iteration::primal>();
      } else {
        shift_costs();
        last = iterate<Iteration::dual>();
      }
    }
  }

 private:
  [[nodiscard]] PIVOTRY_HOST_DEVICE int most_iterations() const { return 100 + 5 * s_.variables; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_attractive(int j) const {
    return s_.dual_infeasibility(j) > kTolerance;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_boxed(int j) const {
    return s_.lower[j] < s_.upper[j] && !std::isinf(s_.upper[j] - s_.lower[j]);
  }

  // Between one and two perturbations, relative to a number of variable j.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double draw(int j, double number) const {
    std::uint32_t bits = static_cast<std::uint32_t>(j + 1) * 0x9e3779b9;
    bits = (bits ^ bits >> 15) * 0x85ebca6b;
    return perturbation_ * (1 + bits * 0x1p-32) * (1 + std::fabs(number));
  }

  PIVOTRY_HOST_DEVICE void restore() const {
    team_.for_each(s_.variables, [&](int j) {
      const double lower = item_.lower(j) / w_.units[j];
      const double upper = item_.upper(j) / w_.units[j];
      s_.lower[j] = lower <= -kFarBound ? -HUGE_VAL : lower;
      s_.upper[j] = upper >= kFarBound ? HUGE_VAL : upper;
      s_.cost[j] = item_.cost(j) * w_.units[j] / w_.objective_unit;
      s_.reduced[j] = 0;
      s_.place_at_bound(j);
    });
    team_.sync();
    team_.for_each(s_.rows, [&](int i) { w_.column[i] = s_.cost[s_.basic[i]]; });
    compute_values();
    team_.template sum_lines<Total>(
        w_.tableau.slots, s_.rows, [&](int i) { return w_.column[i] != 0; },
        [&](Total& sum, int slot, int i) { sum.value += w_.tableau(i, slot) * w_.column[i]; },
        [&](int slot, Total sum) {
          const int j = w_.variable_at[slot];
          s_.reduced[j] = s_.cost[j] - sum.value;
        });
    team_.sync();
  }

  PIVOTRY_HOST_DEVICE void compute_values() const {
    team_.for_each(w_.tableau.slots,
                   [&](int slot) { w_.row[slot] = s_.nonbasic_value(w_.variable_at[slot]); });
    team_.sync();
    team_.template sum_lines<Total>(
        s_.rows, w_.tableau.slots, [&](int slot) { return w_.row[slot] != 0; },
        [&](Total& sum, int i, int slot) { sum.value += w_.tableau(i, slot) * w_.row[slot]; },
        [&](int i, Total sum) { s_.values[i] = -sum.value; });
    team_.sync();
  }

  PIVOTRY_HOST_DEVICE void widen_bounds() const {
    team_.for_each(s_.rows, [&](int i) {
      const int j = s_.basic[i];
      if (s_.lower[j] == s_.upper[j]) return;
      s_.lower[j] -= draw(j, s_.lower[j]);
      s_.upper[j] += draw(j, s_.upper[j]);
    });
  }

  // Only the reduced costs are changed, since the costs are not read before they are restored.
  PIVOTRY_HOST_DEVICE void shift_costs() const {
    const bool has_flipped = any(team_, s_.variables, [&](int j) {
      const bool flips = is_attractive(j) && is_boxed(j);
      if (flips) s_.place[j] = s_.reduced[j] < 0 ? Place::at_upper : Place::at_lower;
      if (s_.dual_infeasibility(j) > 0) s_.reduced[j] = 0;
      s_.reduced[j] += (int{s_.can_move(j, 1)} - int{s_.can_move(j, -1)}) * draw(j, s_.cost[j]);
      return flips;
    });
    if (has_flipped) compute_values();
  }

  // A variable whose pivot is too small is passed over.
  template <Iteration kKind>
  PIVOTRY_HOST_DEVICE Run iterate() {
    Rules rules{.primal_tolerance = kTolerance,
                .dual_tolerance = kTolerance,
                .negligible = 1e-9,
                .smallest_pivot = 1e-7};
    team_.sync();
    rules.has_boxes = any(team_, s_.variables, [&](int j) {
      s_.rejected[j] = false;
      return is_boxed(j);
    });
    for (;;) {
      Executor<Team, kKind> executor(team_, w_);
      rules.iterations = most_iterations() - iterations_;
      const Run run = Iterations(executor, s_, rules).template run<kKind>();
      iterations_ += run.iterations;
      team_.sync();
      if (run.stop != Stop::small_pivot) return run;
      team_.for_each(1, [&](int /*one*/) { s_.rejected[run.variable] = true; });
    }
  }

  Team& team_;
  const Item& item_;
  const Workspace& w_;
  const State& s_;
  int iterations_ = 0;
  bool was_primal_ = false;
  double perturbation_ = 0;
};

}  // namespace pivotry::lp::batch
