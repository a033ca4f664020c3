#include "lp/presolve/postsolve.hpp"

#include <ranges>
#include <utility>

namespace pivotry::lp::presolve {
namespace {

// Before and after each step, the point belongs to the problem as it then was: a row's value is
// its activity, and a column's multiplier is c − Aᵀy.
class Undo {
 public:
  Undo(const Problem& problem, Meaning meaning, Point& point)
      : problem_(problem),
        a_(problem.matrix()),
        meaning_(meaning),
        x_(point.values),
        z_(point.multipliers),
        places_(point.places) {}

  void operator()(const DropRow& step) {
    x_[step.row] = a_.product(step.row, x_);
    places_[step.row] = Place::basic;
  }

  // The dual moves from 0 until every column's reduced cost suits its bound. The last to do so
  // takes the row's place in the basis.
  void operator()(const ForceRow& step) {
    (*this)(DropRow{step.row});
    const double sign = step.side == Place::at_lower ? 1 : -1;
    double dual = 0;
    int last = 0;
    for (const Entry& entry : a_[step.row]) {
      const double needed = z_[entry.index] / entry.value;
      if (sign * needed <= sign * dual) continue;
      dual = needed;
      last = entry.index;
    }
    if (dual == 0) return;
    for (const Entry& entry : a_[step.row]) {
      z_[entry.index] = difference(z_[entry.index], entry.value * dual);
    }
    z_[step.row] = dual;
    exchange(last, step.row, step.side);
  }

  void operator()(const PinRow& step) {
    if (places_[step.row] != Place::basic) places_[step.row] = step.side;
  }

  void operator()(const FixColumn& step) {
    x_[step.column] = bounds(step.column).at(step.place);
    z_[step.column] = reduced_cost(step.column);
    places_[step.column] = step.place;
    add_to_rows(step.column, x_[step.column]);
  }

  // The column moves until the last of its rows is satisfied, and takes its place in the basis.
  void operator()(const RelieveRows& step) {
    double distance = 0;
    Entry last = {};
    for (const Entry& entry : a_[step.column]) {
      const double rate = step.direction * entry.value;
      const double needed = (bounds(entry.index).at(side_for(rate)) - x_[entry.index]) / rate;
      if (needed <= distance) continue;
      distance = needed;
      last = entry;
    }
    (*this)(FixColumn{step.column, problem_.bounds(step.column).rest()});
    if (distance == 0) return;
    x_[step.column] += step.direction * distance;
    add_to_rows(step.column, step.direction * distance);
    exchange(step.column, last.index, side_for(step.direction * last.value));
  }

  // If `to` stands at a bound that it was given, the giver takes over its place and multiplier.
  void operator()(const PassBounds& step) {
    const Tie& tie = step.tie;
    Place& place = places_[tie.to];
    if (meaning_ == Meaning::farkas || (step.left_fixed && place != Place::basic)) {
      place = side_for(z_[tie.to]);
    }
    const bool is_at_given = (place == Place::at_lower && step.gave_lower) ||
                             (place == Place::at_upper && step.gave_upper);
    if (!is_at_given) return;
    const double dual = std::exchange(z_[tie.to], 0) / tie.to_factor;
    z_[tie.from] = -tie.from_factor * dual;
    if (tie.row != Tie::kNoRow) z_[tie.row] = difference(z_[tie.row], -dual);
    exchange(tie.to, tie.from, scaled(place, -tie.from_factor / tie.to_factor));
  }

  // The row's entries include the column, whose value is still 0.
  void operator()(const Substitute& step) {
    const double constant = bounds(step.row).lower;
    x_[step.column] = difference(constant, a_.product(step.row, x_)) / step.pivot;
    x_[step.row] = constant;
    add_to_rows(step.column, constant / step.pivot);
    z_[step.row] = reduced_cost(step.column) / step.pivot;
    exchange(step.column, step.row, Place::at_lower);
  }

  void operator()(const ShiftCosts& step) {
    if (meaning_ != Meaning::farkas) z_[step.row] += step.multiple;
  }

  void operator()(const MergeColumn& step) {
    z_[step.column] = step.ratio * z_[step.kept];
    if (const Place place = places_[step.kept]; place != Place::basic && meaning_ != Meaning::ray) {
      places_[step.column] = scaled(place, step.ratio);
      x_[step.column] = bounds(step.column).at(places_[step.column]);
      x_[step.kept] = step.kept_bounds.at(place);
    } else {
      split(step);
    }
  }

 private:
  // One part of a basic sum stands at a bound, and the other is basic. An equation is never the
  // latter, since a ShiftCosts may give it a dual.
  void split(const MergeColumn& step) {
    const Bounds kept = as_meant(step.kept_bounds);
    const Bounds column = bounds(step.column);
    const double sum = x_[step.kept];
    const Place rest = step.kept_bounds.rest();
    const double remainder = difference(sum, kept.at(rest)) / step.ratio;
    const bool fits = column.lower <= remainder && remainder <= column.upper;
    if (kept.is_fixed() || (fits && !kept.is_free())) {
      x_[step.column] = remainder;
      x_[step.kept] = kept.at(rest);
      exchange(step.column, step.kept, rest);
    } else {
      const Place place =
          kept.is_free() ? problem_.bounds(step.column).rest() : side_for(column.lower - remainder);
      x_[step.column] = column.at(place);
      x_[step.kept] = sum - step.ratio * x_[step.column];
      places_[step.column] = place;
    }
  }

  [[nodiscard]] Bounds as_meant(Bounds given) const {
    if (meaning_ != Meaning::ray) return given;
    return {given.has(Place::at_lower) ? 0 : -kInfinity,
            given.has(Place::at_upper) ? 0 : kInfinity};
  }

  [[nodiscard]] Bounds bounds(int variable) const { return as_meant(problem_.bounds(variable)); }

  [[nodiscard]] double reduced_cost(int column) const {
    return difference(meaning_ == Meaning::farkas ? 0 : problem_.cost(column),
                      a_.product(column, z_));
  }

  void add_to_rows(int column, double value) {
    if (value == 0) return;
    for (const Entry& entry : a_[column]) x_[entry.index] += entry.value * value;
  }

  void exchange(int entering, int leaving, Place place) {
    places_[entering] = Place::basic;
    places_[leaving] = place;
  }

  const Problem& problem_;
  const Matrix& a_;
  Meaning meaning_;
  std::span<double> x_;
  std::span<double> z_;
  std::span<Place> places_;
};

}  // namespace

void postsolve(const Problem& problem, Meaning meaning, Point& point) {
  Undo undo(problem, meaning, point);
  for (const Step& step : problem.history() | std::views::reverse) std::visit(undo, step);
}

}  // namespace pivotry::lp::presolve
