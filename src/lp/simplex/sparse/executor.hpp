// The executor of lp/simplex/pivoting.hpp over the sparse basis. It visits only nonzeros.
#pragma once

#include <cmath>
#include <vector>

#include "lp/simplex/cpu/breakpoints.hpp"
#include "lp/simplex/sparse/basis.hpp"
#include "lp/simplex/sparse/blocked_argmax.hpp"

namespace pivotry::lp::sparse {

class Executor : public cpu::Breakpoints {
 public:
  static constexpr bool kEstimatesWeights = true;

  Executor(Basis& basis, Iteration kind, const State& state, const Rules& rules)
      : Breakpoints(rules.ratio_tolerance(kind)),
        basis_(basis),
        s_(state),
        argmax_(is_dual(kind) ? state.rows : state.variables) {
    basis.begin_run(state);
  }

  void sync() {}
  void offer_candidate(int index, Rank candidate) { argmax_.offer_candidate(index, candidate); }
  [[nodiscard]] Rank best_candidate() { return argmax_.best_candidate(); }

  [[nodiscard]] double weight(int position) const { return basis_.weight(position); }
  double measure_weight(int position) { return basis_.measure_weight(position); }

  template <class Visit>
  void for_each_variable(Visit visit) const {
    for (int j = 0; j < s_.variables; ++j) visit(j);
  }

  template <class Visit>
  void for_each_position(Visit visit) const {
    for (int i = 0; i < s_.rows; ++i) visit(i);
  }

  template <class Visit>
  void revisit(int position, Visit visit) const {
    visit(position);
  }

  template <class Visit>
  void for_each_in_row(Visit visit) const {
    basis_.row().for_each(visit);
    if (row_entry(entering_) == 0) visit(entering_, 0.0);
    if (leaving_ >= 0) visit(leaving_, 0.0);
  }

  template <class Finish>
  void subtract_row(double step, const Swap& swap, Finish finish) {
    if (step != 0) basis_.row().subtract_from(s_.reduced, step);
    finish(swap.entering);
    finish(swap.leaving);
  }

  template <class Visit>
  void for_each_in_column(Visit visit) const {
    for (const ColumnEntry& entry : basis_.column()) visit(entry.position, entry.alpha);
  }

  void price(int position) {
    leaving_ = s_.basic[position];
    basis_.price(s_);
  }

  template <class Visit>
  void price(int position, const Candidates& wanted, Visit visit) {
    clear_breakpoints();
    price(position);
    basis_.row().for_each_candidate(wanted, max_step(), visit);
  }

  template <class Visit>
  void ftran_column(int j, Visit visit) {
    clear_breakpoints();
    basis_.row().clear();
    leaving_ = -1;
    entering_ = j;
    has_column_ = true;
    basis_.ftran_column(j, false);
    for_each_in_column(visit);
  }

  [[nodiscard]] double row_entry(int j) const { return basis_.row()[j]; }
  [[nodiscard]] double column_entry(int position) const { return basis_.column_entry(position); }

  /// The row and the column each give the pivot.
  [[nodiscard]] double row_error(int position, int entering) {
    if (basis_.is_singular()) return kInfinity;
    entering_ = entering;
    if (!has_column_) basis_.ftran_column(entering, true);
    const double pivot = row_entry(entering);
    return std::abs(pivot - column_entry(position)) / std::max(std::abs(pivot), 1.0);
  }

  template <class Chosen, class Change>
  double flip(Chosen chosen, Change change) {
    double effect = 0;
    for (const Breakpoint& point : breakpoints()) {
      if (!chosen(point)) continue;
      const int j = point.index;
      const double amount = change(j);
      flips_.push_back({j, amount});
      s_.place[j] = amount > 0 ? Place::at_upper : Place::at_lower;
      effect += row_entry(j) * amount;
    }
    return effect;
  }

  template <class Visit>
  void exchange(const Swap& swap, Visit visit) {
    if (!flips_.empty()) {
      for (const auto [i, effect] : basis_.ftran_flips(flips_)) {
        if (i != swap.position) visit(i, 0.0, effect, weight(i));
      }
      flips_.clear();
    }
    has_column_ = false;
    basis_.exchange(s_, swap,
                    [&](int i, double alpha, double weight) { visit(i, alpha, 0.0, weight); });
  }

 protected:
  Basis& basis_;
  State s_;
  BlockedArgmax argmax_;
  std::vector<Entry> flips_;
  int leaving_ = -1;
  int entering_ = -1;
  bool has_column_ = false;
};

}  // namespace pivotry::lp::sparse
