#include "lp/presolve/problem.hpp"

#include <numeric>
#include <utility>

#include "lp/model/columns.hpp"

namespace pivotry::lp::presolve {
namespace {

constexpr Index kWorkPerEntry = 100;
constexpr int kLongRow = 100;

}  // namespace

Problem::Problem(const Model& model)
    : matrix_(Columns(model).view()),
      sign_(model.sense == Sense::minimize ? 1 : -1),
      bounds_(matrix_.lines()),
      costs_(matrix_.columns()),
      constant_(sign_ * model.constant),
      activities_(model.row_lower.size()),
      flags_(matrix_.lines()),
      changed_(matrix_.lines()),
      budget_(kWorkPerEntry * (matrix_.entries_left() + matrix_.lines())) {
  const int n = matrix_.columns();
  for (int j = 0; j < n; ++j) {
    bounds_[j] = {model.column_lower[j], model.column_upper[j]};
    costs_[j] = sign_ * model.costs[j];
  }
  for (int i = 0; n + i < matrix_.lines(); ++i) {
    bounds_[n + i] = {model.row_lower[i], model.row_upper[i]};
  }
  std::iota(changed_.begin(), changed_.end(), 0);
  history_.reserve(matrix_.lines());
}

std::optional<int> Problem::next_changed() {
  while (taken_ < changed_.size() || !changed_next_.empty()) {
    if (taken_ == changed_.size()) {
      changed_.swap(changed_next_);
      changed_next_.clear();
      taken_ = 0;
    }
    const int variable = changed_[taken_++];
    flags_[variable].is_queued = false;
    if (matrix_.has(variable)) return variable;
  }
  return std::nullopt;
}

bool Problem::take_news(int row) {
  return std::exchange(flags_[row].has_news, false);
}

const Activity& Problem::activity(int row) {
  Activity& known = activities_[row - matrix_.columns()];
  if (std::exchange(flags_[row].is_stale, false)) {
    Activity sum;
    for (const Entry& entry : matrix_[row]) sum.add(entry.value, bounds_[entry.index]);
    known = sum;
    spend(matrix_.size(row));
  }
  return known;
}

bool Problem::has_cheap_activity(int row) const {
  return !flags_[row].is_stale || matrix_.size(row) <= kLongRow;
}

bool Problem::implies_bound(int column, Place side) {
  const Bounds own = bounds_[column];
  if (!own.has(side)) return true;
  return std::ranges::any_of(matrix_[column], [&](const Entry& entry) {
    const int row = entry.index;
    if (!bounds_[row].has(scaled(side, entry.value)) || !has_cheap_activity(row)) return false;
    const Bounds implied = activity(row).implied(bounds_[row], entry.value, own);
    return side == Place::at_lower ? at_most(own.lower, implied.lower)
                                   : at_most(implied.upper, own.upper);
  });
}

void Problem::drop_row(int row) {
  history_.emplace_back(DropRow{row});
  remove(row);
}

void Problem::drop_bound(int row, Place side) {
  const auto [lower, upper] = bounds_[row];
  set_bounds(row, side == Place::at_lower ? Bounds{.upper = upper} : Bounds{.lower = lower});
}

void Problem::force_row(int row, Place side) {
  history_.emplace_back(ForceRow{row, side});
  remove(row);
  for (const Entry& entry : matrix_[row]) {
    fix_column(entry.index, scaled(opposite(side), entry.value));
  }
}

void Problem::pin_row(int row, Place side) {
  history_.emplace_back(PinRow{row, side});
  const double value = bounds_[row].at(side);
  set_bounds(row, {value, value});
}

void Problem::fix_column(int column, Place place) {
  history_.emplace_back(FixColumn{column, place});
  const double value = bounds_[column].at(place);
  constant_ += costs_[column] * value;
  move_into_bounds(column, value);
  remove(column);
}

void Problem::relieve_rows(int column, double direction) {
  history_.emplace_back(RelieveRows{column, direction});
  move_into_bounds(column, bounds_[column].at(bounds_[column].rest()));
  remove(column);
  for (const Entry& entry : matrix_[column]) drop_row(entry.index);
}

bool Problem::pass_bounds(const Tie& tie) {
  const double constant = tie.row == Tie::kNoRow ? 0 : bounds_[tie.row].lower;
  const Bounds own = bounds_[tie.to];
  const Bounds given =
      bounds_[tie.from].times(tie.from_factor).minus(constant).over(-tie.to_factor);
  const bool gives_lower = !at_most(given.lower, own.lower);
  const bool gives_upper = !at_most(own.upper, given.upper);
  if (!gives_lower && !gives_upper) return true;

  Bounds both = {gives_lower ? given.lower : own.lower, gives_upper ? given.upper : own.upper};
  if (!at_most(both.lower, both.upper) || !both.has(both.rest())) return false;
  if (at_most(both.upper, both.lower)) {
    both.lower = both.upper = gives_lower ? both.upper : both.lower;
  }
  history_.emplace_back(PassBounds{tie, gives_lower, gives_upper, both.is_fixed()});
  set_bounds(tie.to, both);
  return true;
}

void Problem::substitute(int row, int column, double pivot) {
  history_.emplace_back(Substitute{row, column, pivot});
  const double cost = costs_[column];
  subtract_from_costs(row, cost / pivot);
  costs_[column] = cost;  // Postsolve finds the dual from it.
  spend(matrix_.eliminate(row, column, pivot));
  move_into_bounds(column, bounds_[row].lower / pivot);
  touch_across(row);
  touch_across(column);
}

void Problem::shift_costs(int row, double multiple) {
  history_.emplace_back(ShiftCosts{row, multiple});
  subtract_from_costs(row, multiple);
  touch_across(row);
}

void Problem::merge_column(int column, int kept, double ratio) {
  history_.emplace_back(MergeColumn{column, kept, ratio, bounds_[kept]});
  remove(column);
  set_bounds(kept, bounds_[kept].plus(bounds_[column].times(ratio)));
}

void Problem::touch(int variable) {
  if (!std::exchange(flags_[variable], {}).is_queued) changed_next_.push_back(variable);
}

void Problem::touch_across(int line) {
  for (const Entry& entry : matrix_[line]) touch(entry.index);
  spend(matrix_.size(line));
}

void Problem::remove(int line) {
  matrix_.remove(line);
  touch_across(line);
}

// A row's columns depend only on which kinds of bound it has.
void Problem::set_bounds(int variable, Bounds bounds) {
  const Bounds old = std::exchange(bounds_[variable], bounds);
  touch(variable);
  if (!matrix_.is_row(variable) || old.is_fixed() != bounds.is_fixed() ||
      old.has(Place::at_lower) != bounds.has(Place::at_lower) ||
      old.has(Place::at_upper) != bounds.has(Place::at_upper)) {
    touch_across(variable);
  }
}

void Problem::move_into_bounds(int column, double value) {
  if (value == 0) return;
  for (const Entry& entry : matrix_[column]) {
    bounds_[entry.index] = bounds_[entry.index].minus(entry.value * value);
  }
}

void Problem::subtract_from_costs(int row, double multiple) {
  if (multiple == 0) return;
  constant_ += multiple * bounds_[row].lower;
  for (const Entry& entry : matrix_[row]) {
    costs_[entry.index] = difference(costs_[entry.index], multiple * entry.value);
  }
}

}  // namespace pivotry::lp::presolve
