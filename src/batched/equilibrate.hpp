// Row and column equilibration of one matrix, for a team.
#pragma once

#include <cmath>

#include "batched/equilibrated_copy.hpp"
#include "batched/team.hpp"

namespace pivotry::batched {

template <class T, class Team>
class Equilibrator {
  using R = core::Real<T>;

 public:
  PIVOTRY_HOST_DEVICE Equilibrator(const Team& team, const Task<T>& task, const Places<T>& places)
      : team_(team), task_(task), n_(task.order()), at_(places) {}

  /// Scales rows and then columns to a largest entry in [1, 2), and lifts the right-hand sides.
  /// Those of an inverse on the right are the identity, in the place of Â⁻¹.
  PIVOTRY_HOST_DEVICE void run() const {
    const Item<const T> a = at_.a;
    team_.for_each(n_, [&](int i) {
      R largest = 0;
      for (int j = 0; j < n_; ++j) largest = larger(largest, larger_part(a(i, j)));
      at_.row_scales[i] = balance(core::exponent_of(largest));
    });
    team_.for_each(n_, [&](int j) { at_.column_scales[j] = balance_column(a, j); });
    team_.for_each(n_, n_, [&](int i, int j) {
      at_.scaled(i, j) = shifted(a(i, j), at_.row_scales[i] + at_.column_scales[j]);
    });
    if (task_.operation == Operation::determinant) {
      team_.for_each(1, [&](int) {
        int sum = 0;
        for (int i = 0; i < n_; ++i) sum += at_.row_scales[i] + at_.column_scales[i];
        *at_.determinant_exponent = -sum;
      });
    } else if (task_.operation == Operation::solve) {
      const Item<T> b = at_.x;
      team_.for_each(task_.x.columns,
                     [&](int j) { at_.side_scales[j] = core::kLift<T> + balance_column(b, j); });
      team_.for_each(n_, task_.x.columns,
                     [&](int i, int j) { at_.sides(i, j) = at_.scaled_side(i, j); });
    } else if (task_.side == InverseSide::right) {
      team_.for_each(n_, n_, [&](int i, int j) { at_.inverse(i, j) = T(i == j ? 1 : 0); });
    }
  }

 private:
  // What balances column j, once the rows are scaled.
  template <class Entry>
  [[nodiscard]] PIVOTRY_HOST_DEVICE int balance_column(Item<Entry> m, int j) const {
    return balance(largest_exponent(
        n_, [&](int i) { return core::exponent_of(larger_part(m(i, j))) + at_.row_scales[i]; }));
  }

  // These two may pass over a NaN, which scaling keeps for the verdict to find.
  PIVOTRY_HOST_DEVICE static R larger(R x, R y) { return x > y ? x : y; }
  PIVOTRY_HOST_DEVICE static R larger_part(T x) {
    if constexpr (core::kIsComplex<T>) {
      return larger(std::abs(x.real()), std::abs(x.imag()));
    } else {
      return std::abs(x);
    }
  }

  Team team_;
  const Task<T>& task_;
  typename OrderOf<Team>::Type n_;
  Places<T> at_;
};

}  // namespace pivotry::batched
