//     until there is an answer:
//       solve the basis
//       if a value violates a bound, shift costs until the duals are feasible, and make a dual
//       pivot otherwise restore the costs, and make a primal pivot if one improves the objective
//
// Bland, "New finite pivoting rules for the simplex method", 1977.
#include "lp/exact/boosting.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <utility>

#include "core/host_memory.hpp"
#include "lp/exact/big_factors.hpp"

namespace pivotry::lp {
namespace {

using Vector = std::vector<BigFloat>;

// After this many pivots in a row with no step, Bland's rule holds until there is one.
constexpr int kMostStalls = 30;

// An operation takes about as long as fifty entries do in an iteration in double.
Index most_work(const Program& program, Index iterations) {
  const Index entries = program.matrix.view().entries() + program.variables();
  return 60'000'000 + 50 * entries + iterations * (program.rows() + entries / 10) / 50;
}

struct OutOfWork : std::exception {};

// A ratio test's best candidate: the least ratio, and among equals the largest pivot, or by Bland's
// rule the least index.
struct Choice {
  int variable = -1;
  BigFloat ratio;
  BigFloat pivot;

  void offer(int j, const BigFloat& distance, const BigFloat& rate, bool by_bland) {
    const BigFloat size = size_of(rate);
    const BigFloat offered = size_of(distance) / size;
    if (variable >= 0) {
      const BigFloat difference = offered - ratio;
      const bool wins_tie = by_bland ? j < variable : size > pivot;
      if (is_zero(difference) ? !wins_tie : !is_negative(difference)) return;
    }
    *this = {j, offered, size};
  }
};

class BoostedSimplex {
 public:
  BoostedSimplex(const Program& program, Allowances& allowances, Certificates& certificates,
                 Limits& limits, std::vector<Place> places)
      : program_(program),
        allowances_(allowances),
        certificates_(certificates),
        limits_(limits),
        most_work_(most_work(program, limits.iterations())),
        factors_(program.matrix.view(), [this](Index work) { spend(work); }),
        vertex_{std::move(places)} {}

  std::optional<Result> run() {
    for (int j = 0; j < program_.variables(); ++j) {
      if (vertex_.places[j] == Place::basic) basic_.push_back(j);
    }
    factor();
    while (!has_ended_) {
      solve_primal();
      const int leaving = choose([&](int j) { return size_of(vertex_.excess(program_, j)); });
      if (leaving >= 0) {
        dual_iteration(leaving);
      } else {
        primal_iteration();
      }
    }
    return std::move(answer_);
  }

 private:
  void spend(Index work) {
    if ((limits_.boosted_work() += work) > most_work_) throw OutOfWork();
  }

  void end(std::optional<Result> answer) {
    answer_ = std::move(answer);
    has_ended_ = true;
  }

  void factor() {
    factors_.factor(basic_);
    std::vector<Place> places = vertex_.places;
    std::ranges::replace(places, Place::basic, Place::at_zero);
    for (const int j : basic_) places[j] = Place::basic;
    for (int j = 0; j < program_.variables(); ++j) {
      vertex_.places[j] = suited(places[j], program_.lower[j], program_.upper[j]);
    }
  }

  // A variable may stand at zero between its bounds, however far they are.
  static Place suited(Place place, double lower, double upper) {
    const bool has_bound = std::isfinite(place == Place::at_lower ? lower : upper);
    if (place == Place::basic || (place != Place::at_zero && has_bound)) return place;
    if (lower < 0 && upper > 0) return Place::at_zero;
    return lower >= 0 ? Place::at_lower : Place::at_upper;
  }

  [[nodiscard]] bool by_bland() const { return stalls_ > kMostStalls; }

  // The variable with the largest violation, or −1 if none has any.
  template <class Violation>
  int choose(Violation violation) {
    int chosen = -1;
    BigFloat largest;
    infeasibility_ = 0;
    for (int j = 0; j < program_.variables(); ++j) {
      const BigFloat size = violation(j);
      if (is_zero(size)) continue;
      infeasibility_ += to_double(size);
      if (chosen >= 0 && (by_bland() || size <= largest)) continue;
      chosen = j;
      largest = size;
    }
    return chosen;
  }

  // v, with the basic entries that make [A −I]·v = 0.
  Vector completed(Vector v) {
    spend(program_.variables());
    const Vector solved = factors_.ftran(residuals(program_, v));
    for (int k = 0; k < program_.rows(); ++k) v[basic_[k]] = solved[k];
    return v;
  }

  // One that meets a bound but for the last bits is put on it.
  void solve_primal() {
    vertex_.values = completed(nonbasic_values<BigFloat>(program_, vertex_.places));
    for (const int j : basic_) {
      for (const double bound : {program_.lower[j], program_.upper[j]}) {
        if (is_zero(vertex_.values[j] - bound)) vertex_.values[j] = bound;
      }
    }
  }

  // [A −I]ᵀ·y, for the nonbasic variables alone.
  std::vector<Sum<BigFloat>> nonbasic_prices(const Vector& y) {
    std::vector<Sum<BigFloat>> sums(program_.variables());
    program_.matrix.for_each_index(program_.variables(), [&](Index j) {
      if (vertex_.places[j] != Place::basic) sums[j] = price(program_, static_cast<int>(j), y);
    });
    Index work = program_.variables();
    for (const Sum<BigFloat>& sum : sums) work += 2 * sum.terms;
    spend(work);
    return sums;
  }

  void solve_dual() {
    Vector targets;
    for (const int j : basic_) targets.push_back(costs_[j]);
    const std::vector<Sum<BigFloat>> priced = nonbasic_prices(factors_.btran(std::move(targets)));
    vertex_.reduced.assign(program_.variables(), 0.0);
    for (int j = 0; j < program_.variables(); ++j) {
      if (vertex_.places[j] != Place::basic) vertex_.reduced[j] = costs_[j] - priced[j].value;
    }
  }

  void restore_costs() {
    costs_.assign(program_.cost.begin(), program_.cost.end());
    if (certificates_.has_ray()) std::ranges::fill(costs_, 0.0);
  }

  // A wrong-signed reduced cost is mirrored, since zeros would make the pivots degenerate.
  void shift_costs() {
    for (int j = 0; j < program_.variables(); ++j) {
      if (is_zero(vertex_.gain(program_, j))) continue;
      const BigFloat shift = vertex_.reduced[j] * (vertex_.places[j] == Place::at_zero ? 1.0 : 2.0);
      costs_[j] -= shift;
      vertex_.reduced[j] -= shift;
    }
  }

  void dual_iteration(int leaving) {
    const bool is_above = !is_negative(vertex_.excess(program_, leaving));
    Vector unit(program_.rows());
    unit[position_of(leaving)] = is_above ? 1.0 : -1.0;
    const Vector y = factors_.btran(std::move(unit));
    std::vector<Sum<BigFloat>> row = nonbasic_prices(y);
    row[leaving].add(1.0, is_above ? 1 : -1);
    const Finding finding = certificates_.try_farkas(vertex_, y, row, false);
    if (finding == Finding::proved) return end(certificates_.infeasible());
    if (finding == Finding::allowed) return;

    if (costs_.empty()) restore_costs();
    solve_dual();
    shift_costs();
    Choice entering;
    for (int j = 0; j < program_.variables(); ++j) {
      const BigFloat& rate = row[j].value;
      if (is_zero(rate) || !vertex_.can_move(program_, j, !is_negative(rate))) continue;
      entering.offer(j, vertex_.reduced[j], rate, by_bland());
    }
    if (entering.variable < 0) return end(std::nullopt);
    if (!may_pivot(Phase::dual_2, entering)) return;
    pivot(entering.variable, edge_of(entering.variable, true), leaving, is_above);
  }

  void primal_iteration() {
    restore_costs();
    solve_dual();
    const int entering = choose([&](int j) {
      const BigFloat gain = vertex_.gain(program_, j);
      return gain > allowances_.excused(j) ? gain : 0.0;
    });
    if (entering < 0) return finish();

    const Vector edge = edge_of(entering, is_negative(vertex_.reduced[entering]));
    Choice leaving;
    for (int j = 0; j < program_.variables(); ++j) {
      const double bound = is_negative(edge[j]) ? program_.lower[j] : program_.upper[j];
      if (is_zero(edge[j]) || std::isinf(bound)) continue;
      leaving.offer(j, vertex_.values[j] - bound, edge[j], by_bland());
    }
    if (leaving.variable < 0) {
      const std::span<const BigFloat> duals = std::span(vertex_.reduced).last(program_.rows());
      const Finding finding = certificates_.try_ray(entering, edge, to_doubles(duals), false);
      if (finding == Finding::nothing) end(std::nullopt);
    } else if (may_pivot(Phase::primal, leaving)) {
      pivot(entering, edge, leaving.variable, !is_negative(edge[leaving.variable]));
    }
  }

  // No coefficient stands behind the dual of a row, so the rounding that excused one moves to the
  // columns. If the check will not have that, the ray is real after all.
  void finish() {
    for (int j = program_.columns(); j < program_.variables(); ++j) {
      if (vertex_.gain(program_, j) > allowances_.dual_tolerance(j)) vertex_.reduced[j] = 0.0;
    }
    std::optional<Result> answer = certificates_.finish(vertex_);
    if (answer || !allowances_.withdraw_excuses()) end(std::move(answer));
  }

  // How every variable moves, as a nonbasic one moves by 1.
  Vector edge_of(int j, bool up) {
    Vector direction(program_.variables());
    direction[j] = up ? 1.0 : -1.0;
    return completed(std::move(direction));
  }

  [[nodiscard]] int position_of(int j) const {
    return static_cast<int>(std::ranges::find(basic_, j) - basic_.begin());
  }

  bool may_pivot(Phase phase, const Choice& choice) {
    if (limits_.wants_reports()) {
      limits_.report(phase, certificates_.point(Status::limit, vertex_).objective, infeasibility_);
    }
    if (limits_.is_reached()) {
      end(certificates_.point(Status::limit, vertex_));
      return false;
    }
    limits_.count(1);
    stalls_ = is_zero(choice.ratio) ? stalls_ + 1 : 0;
    return true;
  }

  // The two are the same in a bound flip.
  void pivot(int entering, const Vector& edge, int leaving, bool to_upper) {
    vertex_.places[entering] = Place::basic;
    vertex_.places[leaving] = to_upper ? Place::at_upper : Place::at_lower;
    if (entering == leaving) return;
    Vector column;
    for (const int j : basic_) column.push_back(is_negative(edge[entering]) ? edge[j] : -edge[j]);
    const int position = position_of(leaving);
    basic_[position] = entering;
    if (!factors_.update(position, column)) factor();
  }

  const Program& program_;
  Allowances& allowances_;
  Certificates& certificates_;
  Limits& limits_;
  Index most_work_;
  BigFactors factors_;
  PreciseVertex<BigFloat> vertex_;
  std::vector<int> basic_;
  Vector costs_;
  double infeasibility_ = 0;
  int stalls_ = 0;
  bool has_ended_ = false;
  std::optional<Result> answer_;
};

}  // namespace

std::optional<Result> boost(const Program& program, Allowances& allowances,
                            Certificates& certificates, Limits& limits, std::vector<Place> places) {
  constexpr double kNumbersOfVariable = 12;
  core::require_host_memory("solving the basis in high precision",
                            kNumbersOfVariable * sizeof(BigFloat) * program.variables());
  try {
    return BoostedSimplex(program, allowances, certificates, limits, std::move(places)).run();
  } catch (const OutOfWork&) {
    return std::nullopt;
  }
}

}  // namespace pivotry::lp
