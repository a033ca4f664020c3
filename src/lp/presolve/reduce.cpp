// The order in which the reductions are tried.
#include "lp/presolve/reductions.hpp"

namespace pivotry::lp::presolve {
namespace {

// A round reads the whole matrix, so another follows only if it removed this share of the lines.
constexpr double kLeastProgress = 0.05;

// The reductions that cost little more than the change which calls for them.
void follow_changes(Problem& problem) {
  while (problem.has_budget()) {
    const std::optional<int> variable = problem.next_changed();
    if (!variable) return;
    if (problem.matrix().is_row(*variable)) {
      reduce_short_row(problem, *variable);
    } else {
      reduce_column(problem, *variable);
    }
  }
}

// Activities wait for a sweep, so that a long row is read once for many changes.
void settle(Problem& problem) {
  const Matrix& a = problem.matrix();
  for (Index before = -1; a.lines_left() != before && problem.has_budget();) {
    before = a.lines_left();
    follow_changes(problem);
    for (int row = a.columns(); row < a.lines(); ++row) {
      if (a.has(row) && problem.take_news(row)) reduce_by_activity(problem, row);
    }
    problem.spend(a.lines() - a.columns());
  }
}

void substitute_free_columns(Problem& problem) {
  const Matrix& a = problem.matrix();
  for (int column = 0; column < a.columns() && problem.has_budget(); ++column) {
    if (a.has(column)) substitute_if_free(problem, column);
  }
}

}  // namespace

void reduce(Problem& problem) {
  const Matrix& a = problem.matrix();
  settle(problem);
  while (problem.has_budget()) {
    const auto before = static_cast<double>(a.lines_left());
    for (const auto sweep : {reduce_parallel_lines, substitute_free_columns}) {
      sweep(problem);
      settle(problem);
    }
    problem.spend(a.entries_left() + a.lines());
    if (static_cast<double>(a.lines_left()) >= (1 - kLeastProgress) * before) break;
  }
}

}  // namespace pivotry::lp::presolve
