// A basis with its solutions in high precision, and the sums that both precisions need.
#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

#include "lp/model/program.hpp"
#include "lp/numbers/sum.hpp"

namespace pivotry::lp {

/// Each list has an entry for each variable. A logical's reduced cost is its row's dual.
template <class Real>
struct PreciseVertex {
  std::vector<Place> places;
  std::vector<Real> values = {};
  std::vector<Real> reduced = {};

  /// How far variable j lies above its upper bound or, with a minus sign, below its lower.
  [[nodiscard]] Real excess(const Program& program, int j) const {
    const double lower = program.lower[j];
    const double upper = program.upper[j];
    if (values[j] < lower) return values[j] - lower;
    return values[j] > upper ? values[j] - upper : Real(0.0);
  }

  /// Whether variable j is nonbasic and free to move up, or else down.
  [[nodiscard]] bool can_move(const Program& program, int j, bool up) const {
    if (places[j] == Place::basic || program.lower[j] == program.upper[j]) return false;
    return places[j] != (up ? Place::at_upper : Place::at_lower);
  }

  /// How fast the objective falls as variable j moves its better way, or 0 if it cannot.
  [[nodiscard]] Size<Real> gain(const Program& program, int j) const {
    return can_move(program, j, is_negative(reduced[j])) ? size_of(reduced[j]) : 0.0;
  }

  /// Whether a basic variable is on a bound, and whether one that can move has no reduced cost.
  /// Only then can an error of the least size matter.
  [[nodiscard]] bool is_primal_degenerate(const Program& program) const {
    return std::ranges::any_of(std::views::iota(0, program.variables()), [&](int j) {
      return places[j] == Place::basic &&
             (values[j] == program.lower[j] || values[j] == program.upper[j]);
    });
  }
  [[nodiscard]] bool is_dual_degenerate(const Program& program) const {
    return std::ranges::any_of(std::views::iota(0, program.variables()), [&](int j) {
      return is_zero(reduced[j]) && (can_move(program, j, true) || can_move(program, j, false));
    });
  }

  [[nodiscard]] std::span<const Real> duals(const Program& program) const {
    return std::span(reduced).last(program.rows());
  }
};

/// Every variable's value, with zeros for the basic ones.
template <class Real>
std::vector<Real> nonbasic_values(const Program& program, std::span<const Place> places) {
  std::vector<Real> v(places.size());
  for (int j = 0; j < program.variables(); ++j) {
    if (places[j] == Place::at_lower) v[j] = program.lower[j];
    if (places[j] == Place::at_upper) v[j] = program.upper[j];
  }
  return v;
}

/// −[A −I]·v, which B⁻¹ turns into the correction of the basic entries of v.
template <class Real>
std::vector<Real> residuals(const Program& program, const std::vector<Real>& v) {
  std::vector<Real> sums(v.begin() + program.columns(), v.end());
  program.matrix.for_each_by_row(
      program.matrix.support_of<Real>(v),
      [&](Index row, int j, double entry) { sums[row] -= v[j] * entry; });
  return sums;
}

/// Entry j of [A −I]ᵀ·y.
template <class Real>
Sum<Real> price(const Program& program, int j, const std::vector<Real>& y) {
  Sum<Real> sum;
  if (j >= program.columns()) {
    sum.add(y[j - program.columns()], -1);
  } else {
    program.matrix.view().for_each(j, [&](int row, double entry) { sum.add(y[row], entry); });
  }
  return sum;
}

template <class Real>
std::vector<Sum<Real>> prices(const Program& program, const std::vector<Real>& y) {
  std::vector<Sum<Real>> sums(program.variables());
  program.matrix.for_each_index(program.variables(),
                                [&](Index j) { sums[j] = price(program, static_cast<int>(j), y); });
  return sums;
}

template <class Real>
Sum<Real> cost_of(const Program& program, const std::vector<Real>& v) {
  Sum<Real> cost;
  for (int j = 0; j < program.columns(); ++j) cost.add(v[j], program.cost[j]);
  return cost;
}

template <class Real>
std::vector<double> to_doubles(std::span<const Real> v) {
  std::vector<double> rounded(v.size());
  std::ranges::transform(v, rounded.begin(), [](const Real& entry) { return to_double(entry); });
  return rounded;
}

}  // namespace pivotry::lp
