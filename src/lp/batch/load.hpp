// Scales a model by powers of two, and makes its tableau for the basis of logicals.
#pragma once

#include "core/scalar.hpp"
#include "lp/batch/task.hpp"
#include "lp/batch/team.hpp"
#include "lp/batch/workspace.hpp"
#include "lp/model/far_bound.hpp"

namespace pivotry::lp::batch {

template <class Team>
class Loader {
 public:
  PIVOTRY_HOST_DEVICE Loader(Team& team, const Item& item, Workspace& w)
      : team_(team), item_(item), w_(w), m_(item.rows()), n_(item.columns()) {}

  /// Returns false for a model that is invalid, has crossed bounds, or has numbers whose products
  /// might leave the range of double.
  PIVOTRY_HOST_DEVICE bool run() {
    const bool has_odd_list = any(team_, item_.variables(), [&](int j) {
      const double lower = item_.lower(j);
      const double upper = item_.upper(j);
      return !(lower <= upper && (lower == -HUGE_VAL || is_moderate(lower)) &&
               (upper == HUGE_VAL || is_moderate(upper)) && is_moderate(item_.cost(j)));
    });
    if (has_odd_list || !std::isfinite(item_.constant()) || !copy_matrix()) return false;
    scale_matrix();
    scale_lists();
    const State& s = w_.state;
    team_.for_each(s.variables, [&](int j) {
      s.place[j] = j < n_ ? Place::at_zero : Place::basic;
      if (j < n_) {
        w_.variable_at[j] = w_.slot_of[j] = j;
      } else {
        s.basic[j - n_] = j;
      }
    });
    team_.sync();
    return true;
  }

 private:
  PIVOTRY_HOST_DEVICE static bool is_moderate(double number) {
    const double size = std::fabs(number);
    return (int{size == 0} | (int{size > 0x1p-150} & int{size < 0x1p150})) != 0;
  }

  // What takes a size into [1, 2).
  PIVOTRY_HOST_DEVICE static double balancing(double size) {
    return size == 0 ? 1 : core::times_power_of_two(1.0, -core::exponent_of(size));
  }

  PIVOTRY_HOST_DEVICE bool copy_matrix() {
    int odd = 0;
    team_.for_each(m_, n_, [&](int i, int j) {
      const double entry = item_(i, j);
      w_.tableau(i, j) = -entry;
      odd |= int{!is_moderate(entry)};
    });
    return !any_member(team_, odd != 0);
  }

  // The columns and then the rows, each by its largest entry.
  PIVOTRY_HOST_DEVICE void scale_matrix() {
    const Tableau& t = w_.tableau;
    double* const units = w_.units;
    const auto all = [](int /*k*/) { return true; };
    team_.template sum_lines<Largest>(
        n_, m_, all, [&](Largest& largest, int j, int i) { largest.add(t(i, j)); },
        [&](int j, Largest largest) { units[j] = balancing(largest.value); });
    team_.sync();
    team_.template sum_lines<Largest>(
        m_, n_, all, [&](Largest& largest, int i, int j) { largest.add(t(i, j) * units[j]); },
        [&](int i, Largest largest) {
          w_.column[i] = balancing(largest.value);
          units[n_ + i] = 1 / w_.column[i];
        });
    team_.sync();
    Least least;
    team_.for_each(m_, n_, [&](int i, int j) { least.add(t(i, j) *= w_.column[i] * units[j]); });
    w_.least_entry = std::fmin(team_.merged(least).value, 1.0);
  }

  // The geometric mean of the finite sizes that are not zero, as a power of two.
  template <class Number>
  PIVOTRY_HOST_DEVICE double typical_size(int count, Number number) {
    Total exponents;
    Total found;
    team_.for_each(count, [&](int at) {
      const double size = std::fabs(number(at));
      if (size == 0 || std::isinf(size)) return;
      exponents.value += core::exponent_of(size);
      found.value += 1;
    });
    const double sum = team_.merged(exponents).value;
    return core::times_power_of_two(
        1.0, static_cast<int>(sum / std::fmax(team_.merged(found).value, 1.0)));
  }

  // Tolerances are absolute, so the bounds and the costs are brought near 1. Many a far bound
  // stands for none, so each variable counts by its nearer one.
  PIVOTRY_HOST_DEVICE void scale_lists() {
    const double bound_size = typical_size(item_.variables(), [&](int j) {
      Least nearer;
      nearer.add(item_.lower(j));
      nearer.add(item_.upper(j));
      return nearer.value < kFarBound ? nearer.value / w_.units[j] : 0;
    });
    team_.for_each(item_.variables(), [&](int j) { w_.units[j] *= std::fmin(bound_size, 1.0); });
    team_.sync();
    w_.objective_unit = typical_size(n_, [&](int j) { return item_.cost(j) * w_.units[j]; });
  }

  Team& team_;
  const Item& item_;
  Workspace& w_;
  int m_;
  int n_;
};

}  // namespace pivotry::lp::batch
