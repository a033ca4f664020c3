// Reductions that start from a row.
#include <utility>

#include "lp/presolve/reductions.hpp"

namespace pivotry::lp::presolve {
namespace {

// The pivot of a doubleton is at least this share of the other coefficient.
constexpr double kLeastDoubletonPivot = 1e-3;

// The shorter column goes, since its entries move to the other.
void eliminate_doubleton(Problem& problem, int row) {
  const Matrix& a = problem.matrix();
  Entry gone = a[row][0];
  Entry kept = a[row][1];
  if (a.size(gone.index) > a.size(kept.index)) std::swap(gone, kept);
  if (std::abs(gone.value) < kLeastDoubletonPivot * std::abs(kept.value)) std::swap(gone, kept);
  if (problem.pass_bounds({gone.index, kept.index, gone.value, kept.value, row})) {
    problem.substitute(row, gone.index, gone.value);
  }
}

}  // namespace

void reduce_short_row(Problem& problem, int row) {
  const std::span<const Entry> entries = problem.matrix()[row];
  const Bounds bounds = problem.bounds(row);
  if (bounds.is_free()) {
    problem.drop_row(row);
  } else if (entries.size() == 1) {
    if (problem.pass_bounds({row, entries[0].index, -1, entries[0].value})) problem.drop_row(row);
  } else if (entries.size() == 2 && bounds.is_fixed() && is_near(bounds.lower)) {
    eliminate_doubleton(problem, row);
  }
}

void reduce_by_activity(Problem& problem, int row) {
  const Bounds bounds = problem.bounds(row);
  const auto [least, most] = problem.activity(row).range();
  const bool meets_lower = at_most(bounds.lower, least);
  const bool meets_upper = at_most(most, bounds.upper);
  if (meets_lower && meets_upper) {
    problem.drop_row(row);
  } else if (difference(least, bounds.upper) == 0) {
    problem.force_row(row, Place::at_upper);
  } else if (difference(most, bounds.lower) == 0) {
    problem.force_row(row, Place::at_lower);
  } else if (meets_lower && bounds.has(Place::at_lower)) {
    problem.drop_bound(row, Place::at_lower);
  } else if (meets_upper && bounds.has(Place::at_upper)) {
    problem.drop_bound(row, Place::at_upper);
  }
}

}  // namespace pivotry::lp::presolve
