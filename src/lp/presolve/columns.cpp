// Reductions that start from a column.
#include <algorithm>
#include <optional>

#include "lp/presolve/reductions.hpp"

namespace pivotry::lp::presolve {
namespace {

// A pivot is at least this share of the largest coefficient in its row.
constexpr double kPivotThreshold = 1e-2;

// The rows with a bound that the column's movement approaches.
struct Obstacles {
  int count = 0;  // It stops at 2.
  Entry last = {};
};

Obstacles obstacles_to(Problem& problem, int column, double direction) {
  Obstacles found;
  Index read = 0;
  for (const Entry& entry : problem.matrix()[column]) {
    ++read;
    if (!problem.bounds(entry.index).has(side_for(-direction * entry.value))) continue;
    found.last = entry;
    if (++found.count == 2) break;
  }
  problem.spend(read);
  return found;
}

bool is_sound_pivot(Problem& problem, const Entry& entry) {
  return std::abs(entry.value) >=
         kPivotThreshold * problem.activity(entry.index).largest_coefficient;
}

// If nothing stands in the way of a movement that costs nothing, the column goes all the way.
bool remove_if_dominated(Problem& problem, int column, double direction) {
  const double cost = problem.cost(column);
  if (direction * cost > 0 || obstacles_to(problem, column, direction).count > 0) return false;
  const Bounds bounds = problem.bounds(column);
  const Place end = side_for(-direction);
  if (is_near(bounds.at(end))) {
    problem.fix_column(column, end);
    return true;
  }
  if (cost != 0 || bounds.has(end) || !bounds.rests_near()) return false;
  problem.relieve_rows(column, direction);
  return true;
}

// A row that is an equation, or that may be taken as one at this side.
struct Equation {
  Entry entry;
  Place side;
};

// Suppose that the column's own bound does not stop a movement that costs nothing. If only one row
// does, then that row binds at some optimum.
std::optional<Equation> sole_obstacle(Problem& problem, int column, double direction) {
  if (direction * problem.cost(column) > 0) return std::nullopt;
  const auto [count, entry] = obstacles_to(problem, column, direction);
  const Place side = side_for(-direction * entry.value);
  if (count != 1 || !is_near(problem.bounds(entry.index).at(side))) return std::nullopt;
  return Equation{entry, side};
}

void pin(Problem& problem, const Equation& equation) {
  const int row = equation.entry.index;
  if (!problem.bounds(row).is_fixed()) problem.pin_row(row, equation.side);
}

// Whether a column with this cost would move without end, but for the rows.
bool runs_off(const Bounds& bounds, double cost) {
  return cost != 0 && !bounds.has(side_for(cost));
}

// Whether to subtract this multiple of the row from the costs makes another column run off. The
// slack basis is then not dual feasible, which costs more pivots than one column less saves.
bool spoils_the_start(Problem& problem, int row, int column, double multiple) {
  problem.spend(problem.matrix().size(row));
  return std::ranges::any_of(problem.matrix()[row], [&](const Entry& other) {
    const Bounds bounds = problem.bounds(other.index);
    const double cost = problem.cost(other.index);
    return other.index != column && !runs_off(bounds, cost) &&
           runs_off(bounds, cost - multiple * other.value);
  });
}

// A singleton that costs nothing only widens its row's bounds. One with a cost passes that to the
// other columns first, if the row is an equation or its sole obstacle.
void merge_singleton(Problem& problem, int column) {
  const Entry entry = problem.matrix()[column][0];
  const int row = entry.index;
  if (!problem.bounds(column).rests_near() || !problem.bounds(row).rests_near()) return;
  if (const double cost = problem.cost(column); cost != 0) {
    const Place side = side_for(cost * entry.value);
    const bool binds =
        problem.bounds(row).is_fixed() || !problem.bounds(column).has(side_for(cost));
    if (!binds || !is_near(problem.bounds(row).at(side)) || !is_sound_pivot(problem, entry)) return;
    if (spoils_the_start(problem, row, column, cost / entry.value)) return;
    pin(problem, {entry, side});
    problem.shift_costs(row, cost / entry.value);
  }
  problem.merge_column(column, row, -entry.value);
}

// Whether the fill can exceed the entries that go. To allow that removes more rows, but saves no
// time on Netlib.
bool may_add_entries(const Matrix& a, int row, int column) {
  const Index fill = Index{a.size(row) - 1} * (a.size(column) - 1);
  return fill > a.size(row) + a.size(column) - 1;
}

// The shortest row that can eliminate the column, if that is free.
std::optional<Equation> best_equation(Problem& problem, int column) {
  const Matrix& a = problem.matrix();
  std::optional<Equation> best;
  const auto consider = [&](const Equation& equation) {
    const int row = equation.entry.index;
    if (best && a.size(row) >= a.size(best->entry.index)) return;
    if (may_add_entries(a, row, column) || !problem.has_cheap_activity(row)) return;
    if (is_sound_pivot(problem, equation.entry)) best = equation;
  };
  for (const Entry& entry : a[column]) {
    const Bounds row = problem.bounds(entry.index);
    if (row.is_fixed() && is_near(row.lower)) consider({entry, Place::at_lower});
  }
  for (const double direction : {-1, 1}) {
    if (const auto equation = sole_obstacle(problem, column, direction)) consider(*equation);
  }
  return best;
}

}  // namespace

void reduce_column(Problem& problem, int column) {
  const Bounds bounds = problem.bounds(column);
  if (bounds.is_fixed()) {
    if (is_near(bounds.lower)) problem.fix_column(column, Place::at_lower);
    return;
  }
  if (remove_if_dominated(problem, column, -1) || remove_if_dominated(problem, column, 1)) return;
  if (problem.matrix().size(column) == 1) merge_singleton(problem, column);
}

void substitute_if_free(Problem& problem, int column) {
  if (!problem.implies_bound(column, Place::at_lower)) return;
  if (!problem.implies_bound(column, Place::at_upper)) return;
  const std::optional<Equation> equation = best_equation(problem, column);
  if (!equation) return;
  pin(problem, *equation);
  problem.substitute(equation->entry.index, column, equation->entry.value);
}

}  // namespace pivotry::lp::presolve
