// Solves a claim's basis in double-double, as lp/exact/prover.hpp does: residuals from the model as
// it was given, and corrections from the tableau, whose logicals' columns are those of −B⁻¹. It
// takes only what is plainly so. An answer that rounding, the caller's tolerances or a lost term
// might change is left to the full solver.
#pragma once

#include "lp/batch/simplex.hpp"
#include "lp/batch/ties.hpp"
#include "lp/exact/thresholds.hpp"

namespace pivotry::lp::batch {

template <class Team>
class Prover {
 public:
  PIVOTRY_HOST_DEVICE Prover(Team& team, const Item& item, const Workspace& w)
      : team_(team), item_(item), w_(w), s_(w.state), m_(item.rows()), n_(item.columns()) {
    team_.for_each(s_.variables, [&](int j) { w_.tie_marks[j] = 0; });
    team_.sync();
  }

  /// As RefinedBasis::is_singular suspects it. The logicals' slots hold the inverse.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool may_be_singular() const {
    return any(team_, n_, [&](int slot) {
      bool is_large = false;
      for (int i = 0; i < m_ && w_.variable_at[slot] >= n_; ++i)
        is_large |= std::fabs(w_.tableau(i, slot)) >= kSuspectInverse;
      return is_large;
    });
  }

  /// Each fills the workspace's precise values, or its duals.
  PIVOTRY_HOST_DEVICE bool finds_point() {
    set_values([&](int j) { return s_.nonbasic_value(j); }, [&](int i) { return s_.values[i]; });
    if (!refine_values()) return false;
    const bool is_violated = any(team_, m_, [&](int i) {
      const int j = s_.basic[i];
      Precise& value = w_.values[j];
      for (const double target : {0.0, item_.lower(j), item_.upper(j)}) {
        if (std::fabs((value - target).high) <= error_ * w_.units[j]) value = {target};
      }
      const double above = (value - item_.lower(j)).high;  // NaN for no bound.
      const double below = -(value - item_.upper(j)).high;
      if (above == 0 || below == 0) w_.tie_marks[j] |= kOfValue;
      return above < 0 || below < 0 || (j < n_ && spoils(error_ * w_.units[j], value.high));
    });
    return !is_violated && !(notes_ties(kOfValue) && hides_a_value());
  }

  PIVOTRY_HOST_DEVICE bool finds_duals() {
    const double unit = w_.objective_unit;
    team_.for_each(m_,
                   [&](int i) { w_.duals[i] = {s_.reduced[n_ + i] * unit / w_.units[n_ + i]}; });
    if (!refine_duals([&](int j) { return item_.cost(j); }, unit)) return false;
    const bool is_violated = any(team_, n_, [&](int slot) {
      const int j = w_.variable_at[slot];
      if (s_.lower[j] == s_.upper[j] || std::fabs(s_.reduced[j]) > kNearZero) return false;
      const PreciseSum price = price_of(j);
      const double reduced = -(price.value - item_.cost(j)).high;
      const bool is_zero = std::fabs(reduced) <= error_ * unit / w_.units[j] + price.error();
      if (is_zero) w_.tie_marks[j] |= kOfPrice;
      return !is_zero && s_.can_move(j, reduced < 0 ? 1 : -1);
    });
    return !is_violated && !(notes_ties(kOfPrice) &&
                             (hides_a_dual(unit) ||
                              hides(extreme<Least>(team_, n_, [&](int j) { return s_.cost[j]; }))));
  }

  /// With the values and the duals.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool resolves(double objective) const {
    const double of_duals =
        total(team_, m_, [&](int i) { return std::fabs(w_.duals[i].high) * w_.units[n_ + i]; });
    return !spoils(objective_error(largest_value(), of_duals), objective);
  }

  /// The vector is that variable's row of the inverse, with the sign of its violation.
  PIVOTRY_HOST_DEVICE bool finds_farkas(int leaving) {
    const int position =
        static_cast<int>(total(team_, m_, [&](int i) { return s_.basic[i] == leaving ? i : 0; }));
    const double excess = s_.excess(leaving, s_.values[position]);
    if (item_.task().tolerances.primal > 0 || !(std::fabs(excess) > rounding_of_row(position)))
      return false;
    const double target = (excess > 0 ? 1 : -1) / w_.units[leaving];
    team_.for_each(m_, [&](int i) { w_.duals[i] = {n_ + i == leaving ? -target : 0}; });
    if (!refine_duals([&](int j) { return j == leaving ? target : 0; }, 1) || hides_a_dual(1))
      return false;
    const bool has_way_out = any(team_, n_, [&](int slot) {
      const int j = w_.variable_at[slot];
      if (std::fabs(w_.tableau(position, slot)) > kNearZero) return false;
      const PreciseSum price = price_of(j);
      const double rate = price.value.high;
      if (std::fabs(rate) > error_ / w_.units[j] + price.error())
        return std::isinf(rate > 0 ? s_.upper[j] : s_.lower[j]);
      if (std::isinf(s_.upper[j] - s_.lower[j])) w_.tie_marks[j] |= kOfPrice;
      return false;
    });
    notes_ties(kOfPrice);
    return !has_way_out;
  }

  /// Variable j's in that vector.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double doubt_of_multiplier(int j) const {
    return error_ * kMostUnderestimate / w_.units[j];
  }

  PIVOTRY_HOST_DEVICE bool finds_ray(int entering) {
    const double direction = s_.reduced[entering] < 0 ? 1 : -1;
    const int slot = w_.slot_of[entering];
    if (item_.task().tolerances.dual > 0 ||
        !(std::fabs(s_.reduced[entering]) > rounding_of_edge(slot)))
      return false;
    set_values([&](int j) { return j == entering ? direction : 0; },
               [&](int i) { return -direction * w_.tableau(i, slot); });
    if (!refine_values()) return false;
    const bool is_blocked = any(team_, s_.variables, [&](int j) {
      Precise& rate = w_.values[j];
      if (std::fabs(rate.high) <= error_ * w_.units[j]) rate = {};
      if (rate.high == 0) {
        if (s_.place[j] == Place::basic &&
            !(std::isinf(item_.lower(j)) && std::isinf(item_.upper(j))))
          w_.tie_marks[j] |= kOfRate;
        return false;
      }
      return !std::isinf(rate.high < 0 ? item_.lower(j) : item_.upper(j));
    });
    notes_ties(kOfRate);
    return !is_blocked && !hides_a_value();
  }

  /// The last step, since it takes the tableau's memory. Few models have any ties.
  PIVOTRY_HOST_DEVICE bool ties_hold(const Claim& claim) const {
    Ties ties(team_, item_, w_);
    for (const TieMark mark : {kOfValue, kOfRate}) {
      const auto value = [&](int j) {
        return mark == kOfValue ? w_.values[j].high : j == claim.variable ? 1 : 0;
      };
      if ((ties_ & mark) != 0 && !ties.hold_in_values(mark, value)) return false;
    }
    return (ties_ & kOfPrice) == 0 || ties.hold_in_prices([&](int j) {
      return claim.status == Status::optimal ? item_.cost(j) : j == claim.variable ? 1 : 0;
    });
  }

 private:
  static constexpr double kNearZero = 1000 * kTolerance;
  // The two solvers' scalings differ, and their bases may.
  static constexpr double kSafety = 16;

  PIVOTRY_HOST_DEVICE bool notes_ties(TieMark mark) {
    const bool has_any =
        any(team_, s_.variables, [&](int j) { return (w_.tie_marks[j] & mark) != 0; });
    if (has_any) ties_ |= mark;
    return has_any;
  }

  // From scaled values, of a nonbasic variable and of a position.
  template <class Nonbasic, class Basic>
  PIVOTRY_HOST_DEVICE void set_values(Nonbasic nonbasic, Basic basic) const {
    team_.for_each(n_, [&](int slot) {
      const int j = w_.variable_at[slot];
      w_.values[j] = {nonbasic(j) * w_.units[j]};
    });
    team_.for_each(m_, [&](int i) { w_.values[s_.basic[i]] = {basic(i) * w_.units[s_.basic[i]]}; });
    team_.sync();
  }

  // Entry j of [A −I]ᵀ·y, by one member.
  [[nodiscard]] PIVOTRY_HOST_DEVICE PreciseSum price_of(int j) const {
    PreciseSum sum;
    if (j >= n_) sum.add(w_.duals[j - n_], -1);
    for (int i = 0; i < m_ && j < n_; ++i) {
      if (w_.duals[i].high != 0) sum.add(w_.duals[i], item_(i, j));
    }
    return sum;
  }

  // correct() returns its largest correction, and scale() the largest entry, both scaled.
  template <class Correct, class Scale>
  PIVOTRY_HOST_DEVICE bool refine(Correct correct, Scale scale) {
    for (double last = HUGE_VAL;;) {
      const double change = correct();
      const double size = scale();
      error_ = refined_error(change, size);
      if (change <= kConverged * size) return size < HUGE_VAL;
      if (!(change < last / kLeastShrinkage)) return false;
      last = change;
    }
  }

  PIVOTRY_HOST_DEVICE bool refine_values() {
    double* const residuals = w_.column;
    const auto correct = [&] {
      team_.template sum_lines<PreciseSum>(
          m_, n_, [&](int j) { return w_.values[j].high != 0; },
          [&](PreciseSum& sum, int i, int j) { sum.add(w_.values[j], item_(i, j)); },
          [&](int i, const PreciseSum& sum) {
            residuals[i] = (sum.value + -w_.values[n_ + i]).high / w_.units[n_ + i];
          });
      team_.sync();
      const auto residual_of = [&](int j) { return j < n_ ? 0 : residuals[j - n_]; };
      Largest change;
      team_.template sum_lines<Total>(
          m_, n_, [&](int slot) { return w_.variable_at[slot] >= n_; },
          [&](Total& sum, int i, int slot) {
            sum.value += w_.tableau(i, slot) * residuals[w_.variable_at[slot] - n_];
          },
          [&](int i, Total sum) {
            const int j = s_.basic[i];
            const double correction = sum.value + residual_of(j);
            w_.values[j] = w_.values[j] + Precise{correction * w_.units[j]};
            change.add(correction);
          });
      return team_.merged(change).value;
    };
    return refine(correct, [&] { return largest_value(); });
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE double largest_value() const {
    return extreme<Largest>(team_, s_.variables,
                            [&](int j) { return w_.values[j].high / w_.units[j]; });
  }

  // Until the basic columns' prices are their targets. The scaled duals count in `unit`.
  template <class Target>
  PIVOTRY_HOST_DEVICE bool refine_duals(Target target, double unit) {
    double* const residuals = w_.column;
    const auto scaled = [&](int i) { return w_.duals[i].high * w_.units[n_ + i] / unit; };
    const auto correct = [&] {
      team_.sync();
      team_.template sum_lines<PreciseSum>(
          m_, m_, [&](int i) { return w_.duals[i].high != 0; },
          [&](PreciseSum& sum, int position, int i) {
            if (s_.basic[position] < n_) sum.add(w_.duals[i], item_(i, s_.basic[position]));
          },
          [&](int position, const PreciseSum& sum) {
            const int j = s_.basic[position];
            residuals[position] = j < n_ ? (sum.value - target(j)).high * w_.units[j] / unit : 0;
          });
      team_.sync();
      Largest change;
      team_.template sum_lines<Total>(
          m_, m_, [&](int position) { return residuals[position] != 0; },
          [&](Total& sum, int i, int position) {
            if (s_.place[n_ + i] != Place::basic)
              sum.value += w_.tableau(position, w_.slot_of[n_ + i]) * residuals[position];
          },
          [&](int i, Total sum) {
            w_.duals[i] = w_.duals[i] + Precise{sum.value * unit / w_.units[n_ + i]};
            change.add(sum.value);
          });
      return team_.merged(change).value;
    };
    if (!refine(correct, [&] { return extreme<Largest>(team_, m_, scaled); })) return false;
    team_.for_each(m_, [&](int i) {
      if (std::fabs(scaled(i)) <= error_) w_.duals[i] = {};
    });
    team_.sync();
    return true;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool hides(double least_term) const {
    return least_term < error_ * (2 << kMarginBits);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool hides_a_value() const {
    return hides(w_.least_entry * extreme<Least>(team_, s_.variables, [&](int j) {
                   return w_.values[j].high / w_.units[j];
                 }));
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool hides_a_dual(double unit) const {
    return hides(w_.least_entry * extreme<Least>(team_, m_, [&](int i) {
                   return w_.duals[i].high * w_.units[n_ + i] / unit;
                 }));
  }

  // A bound on what the full solver's allowances could add to the reach of that basic variable.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double rounding_of_row(int position) const {
    const Epsilons& epsilons = item_.task().epsilons;
    const double largest = std::fmax(
        extreme<Largest>(team_, s_.variables, [&](int j) { return s_.nonbasic_value(j); }),
        extreme<Largest>(team_, m_, [&](int i) {
          return std::fabs(s_.values[i]) + std::fabs(s_.excess(s_.basic[i], s_.values[i]));
        }));
    const auto room = [&](int j) {
      return j < n_ ? kSafety * epsilons.column_bounds
                    : kSafety * epsilons.row_bounds + kMostCancellation * epsilons.matrix;
    };
    const double sum = total(team_, n_, [&](int slot) {
      return std::fabs(w_.tableau(position, slot)) * room(w_.variable_at[slot]);
    });
    return kEpsilonsOfRounding * largest * (sum + room(s_.basic[position]));
  }

  // The same for the gain along that slot's edge. The scaled entries are below 2.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double rounding_of_edge(int slot) const {
    const Epsilons& epsilons = item_.task().epsilons;
    const double length =
        1 + total(team_, m_, [&](int i) { return std::fabs(w_.tableau(i, slot)); });
    const double duals = total(team_, m_, [&](int i) { return std::fabs(s_.reduced[n_ + i]); });
    const double cost = extreme<Largest>(team_, n_, [&](int j) { return s_.cost[j]; });
    return kSafety * kEpsilonsOfRounding * length *
           (epsilons.costs * cost + 2 * epsilons.matrix * duals);
  }

  Team& team_;
  const Item& item_;
  const Workspace& w_;
  const State& s_;
  int m_;
  int n_;
  /// Of the latest solve, scaled. An entry that is as small may be a zero.
  double error_ = 0;
  /// The marks that any variable has.
  int ties_ = 0;
};

}  // namespace pivotry::lp::batch
