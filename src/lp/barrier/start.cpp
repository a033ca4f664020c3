// The values are the nearest to the bounds that meet the rows, and the multipliers the least that
// meet the costs. The slacks and the multipliers are then shifted until all are well above zero.
//
// Mehrotra, "On the implementation of a primal-dual interior point method", 1992.
#include "lp/barrier/start.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pivotry::lp::barrier {
namespace {

// A slack or a cost so far above the usual is a loose bound's or a penalty, and must not set the
// others.
constexpr double kLoose = 1e5;

using List = std::vector<double>;

class Starter {
 public:
  Starter(const Program& program, Resident& memory, Newton& newton, double* scratch)
      : memory_(memory), newton_(newton), v_(newton.vectors()), scratch_(scratch) {
    for (const int j : newton.variables()) {
      const double lower = program.lower[j];
      const double upper = program.upper[j];
      const int bounds =
          lower >= upper ? Kind::kFixed : int{lower > -kFarBound} + 2 * int{upper < kFarBound};
      kinds_.push_back(
          {static_cast<std::uint8_t>(bounds | (j < program.columns() ? 0 : Kind::kRow))});
      costs_.push_back(program.cost[j]);
      bounds_[0].push_back(lower);
      bounds_[1].push_back(upper);
      values_.push_back(std::min(std::max(0.0, lower), upper));
      start_.cost_size = std::max(start_.cost_size, 1 + std::abs(costs_.back()));
    }
    for_each_bound([&](int k, int b, double) {
      ++start_.pairs;
      start_.bound_size = std::max(start_.bound_size, 1 + std::abs(bounds_[b][k]));
    });
    for (const double value : values_)
      start_.bound_size = std::max(start_.bound_size, 1 + std::abs(value));
    v_.kind = memory.copy(kinds_);
    v_.cost = memory.copy(costs_);
    for (const int b : {0, 1}) v_.bound[b] = memory.copy(bounds_[b]);
  }

  Start run() {
    // Multipliers of zero leave the diagonal at ρ.
    for (const int b : {0, 1}) {
      put(v_.point.slack[b], slacks_[b] = List(v_.nodes, 1));
      put(v_.point.multiplier[b], multipliers_[b] = List(v_.nodes, 0));
    }
    newton_.factor({1, 1e-8});
    find_values();
    find_multipliers();
    shift();
    put(v_.point.unknown, unknowns_);
    put(v_.point.value, values_);
    for (const int b : {0, 1}) {
      put(v_.point.slack[b], slacks_[b]);
      put(v_.point.multiplier[b], multipliers_[b]);
    }
    return start_;
  }

 private:
  template <class Visit>
  void for_each_bound(Visit visit) const {
    for (int k = 0; k < v_.nodes; ++k)
      kinds_[k].for_each_bound([&](int b, double sign) { visit(k, b, sign); });
  }

  void put(double* array, const List& list) const { memory_.copy(array, list.data(), v_.nodes); }

  List times(const List& unknowns) {
    put(scratch_, unknowns);
    newton_.multiply(scratch_);
    return memory_.fetch(v_.product, v_.nodes);
  }

  List solve(const List& side) {
    put(v_.side, side);
    newton_.solve(scratch_, {1e-6 * start_.bound_size, 1e-6 * start_.cost_size});
    return memory_.fetch(scratch_, v_.nodes);
  }

  void find_values() {
    List side = times(values_);
    for (int k = 0; k < v_.nodes; ++k) side[k] = kinds_[k].is_row() ? values_[k] - side[k] : 0;
    const List changes = solve(side);
    for (int k = 0; k < v_.nodes; ++k) {
      if (!kinds_[k].is_fixed()) values_[k] += kinds_[k].is_row() ? -changes[k] : changes[k];
    }
    for_each_bound(
        [&](int k, int b, double sign) { slacks_[b][k] = sign * (values_[k] - bounds_[b][k]); });
  }

  void find_multipliers() {
    List side = costs_;
    for (int k = 0; k < v_.nodes; ++k)
      side[k] = kinds_[k].is_fixed() ? 0 : std::clamp(side[k], -kLoose, kLoose);
    unknowns_ = solve(side);
    for_each_bound([&](int k, int b, double sign) {
      const double needed = sign * (kinds_[k].is_row() ? unknowns_[k] : -unknowns_[k]);
      multipliers_[b][k] = kinds_[k].has(1 - b) ? std::max(needed, 0.0) : needed;
    });
    for (int k = 0; k < v_.nodes; ++k)
      unknowns_[k] = kinds_[k].is_row() ? unknowns_[k] : values_[k];
  }

  void shift() {
    if (start_.pairs == 0) return;
    double slack_shift = 1e-2;
    double multiplier_shift = 1e-2;
    double largest_value = 1;
    for_each_bound([&](int k, int b, double) {
      slack_shift = std::max(slack_shift, -1.5 * slacks_[b][k]);
      multiplier_shift = std::max(multiplier_shift, -1.5 * multipliers_[b][k]);
      largest_value = std::max(largest_value, std::abs(values_[k]));
    });
    const double loose = kLoose * (largest_value + slack_shift);
    double products = 0;
    double slacks = 0;
    double multipliers = 0;
    for_each_bound([&](int k, int b, double) {
      const double slack = std::min(slacks_[b][k], loose) + slack_shift;
      products += slack * (multipliers_[b][k] + multiplier_shift);
      slacks += slack;
      multipliers += multipliers_[b][k] + multiplier_shift;
    });
    slack_shift += products / multipliers / 2;
    multiplier_shift += products / slacks / 2;
    start_.slack = slack_shift;
    start_.stiffness = multiplier_shift / slack_shift;
    for_each_bound([&](int k, int b, double) {
      const double slack = slacks_[b][k] += slack_shift;
      multipliers_[b][k] =
          (multipliers_[b][k] + multiplier_shift) * std::min(1.0, (loose + slack_shift) / slack);
    });
    // A penalty's multiplier is known, and its slack is as small as keeps their product.
    for_each_bound([&](int k, int b, double sign) {
      const double rest = sign * costs_[k] - kLoose;
      if (rest <= 0) return;
      slacks_[b][k] *= multipliers_[b][k] / (multipliers_[b][k] + rest);
      multipliers_[b][k] += rest;
    });
  }

  Resident& memory_;
  Newton& newton_;
  Vectors& v_;
  double* scratch_;
  Start start_;
  std::vector<Kind> kinds_;
  List costs_;
  std::array<List, 2> bounds_;
  List unknowns_;
  List values_;
  std::array<List, 2> slacks_;
  std::array<List, 2> multipliers_;
};

}  // namespace

Start start(const Program& program, Resident& memory, Newton& newton, double* scratch) {
  return Starter(program, memory, newton, scratch).run();
}

}  // namespace pivotry::lp::barrier
