#include "lp/presolve/presolve.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/host_memory.hpp"
#include "core/staging.hpp"
#include "lp/presolve/reductions.hpp"
#include "lp/simplex/basis_form.hpp"

namespace pivotry::lp::presolve {
namespace {

constexpr double kLeastShareRemoved = 0.05;

// Any count above `most` may stand for a larger one.
Index count_nonzeros(const SparseView& a, Index /*most*/) {
  return std::ssize(a.values);
}

Index count_nonzeros(const MatrixView<const double>& a, Index most) {
  const core::Block<const double> stored = core::operand_of(a).stored;
  Index count = 0;
  for (Index line = 0; line < stored.rows && count <= most; ++line) {
    for (Index at = 0; at < stored.columns; ++at) count += Index{stored(line, at) != 0};
  }
  return count;
}

// An entry is held twice, with room to move, and again in the reduced model. A line has bounds, a
// cost, an activity and a step or two of the history.
bool fits(const ValidatedModel& original, Index nonzeros, std::size_t room) {
  const auto bytes =
      static_cast<std::size_t>(80 * nonzeros + 250 * (original.rows() + original.columns()));
  return bytes <= room && core::host_has_room(static_cast<double>(bytes));
}

// A row costs the simplex method about as much as several entries do.
Index size_of(const Matrix& a) {
  return 5 * a.lines_left() + a.entries_left();
}

// Adding zero turns −0 into 0.
std::vector<double> times(double factor, std::span<const double> v) {
  std::vector<double> result(v.size());
  std::ranges::transform(v, result.begin(), [&](double entry) { return factor * entry + 0.0; });
  return result;
}

double objective_at(const Model& model, std::span<const double> x) {
  return std::inner_product(x.begin(), x.end(), model.costs.begin(), model.constant);
}

}  // namespace

bool suits(const ValidatedModel& original, std::size_t room) {
  constexpr Index kTiny = 100;
  const Model& model = original.model();
  const Index most = std::max(kTiny, most_sparse_entries(original.rows(), original.columns()));
  const Index nonzeros =
      std::visit([&](const auto& a) { return count_nonzeros(a, most); }, model.matrix);
  return nonzeros <= most && fits(original, nonzeros, room) &&
         std::ranges::equal(model.column_lower, model.column_upper, std::less_equal{}) &&
         std::ranges::equal(model.row_lower, model.row_upper, std::less_equal{});
}

Presolved::Presolved(const ValidatedModel& original)
    : original_(original), problem_(original.model()), original_size_(size_of(problem_.matrix())) {
  reduce(problem_);
  copy_what_is_left();
}

void Presolved::copy_what_is_left() {
  const Matrix& a = problem_.matrix();
  std::vector<Index> ends(a.columns());
  offsets_ = {0};
  for (int variable = 0; variable < a.lines(); ++variable) {
    if (!a.has(variable)) continue;
    variables_.push_back(variable);
    lower_.push_back(problem_.bounds(variable).lower);
    upper_.push_back(problem_.bounds(variable).upper);
    if (a.is_row(variable)) continue;
    costs_.push_back(problem_.sign() * problem_.cost(variable));
    ends[variable] = offsets_.back();
    offsets_.push_back(offsets_.back() + a.size(variable));
  }
  // Going by rows leaves each column sorted.
  indices_.resize(offsets_.back());
  values_.resize(offsets_.back());
  for (std::uint32_t i = 0; const int row : std::span(variables_).subspan(costs_.size())) {
    for (const Entry& entry : a[row]) {
      indices_[ends[entry.index]] = i;
      values_[ends[entry.index]++] = entry.value;
    }
    ++i;
  }
}

bool Presolved::is_worthwhile() const {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  const auto is_valid = [](double lower, double upper) {
    return lower <= upper && lower < kInfinity && upper > -kInfinity;
  };
  return static_cast<double>(size_of(problem_.matrix())) <
             (1 - kLeastShareRemoved) * static_cast<double>(original_size_) &&
         is_finite(problem_.constant()) && std::ranges::all_of(costs_, is_finite) &&
         std::ranges::all_of(values_, is_finite) && std::ranges::equal(lower_, upper_, is_valid);
}

bool Presolved::has_met_dead_end() const {
  const Matrix& a = problem_.matrix();
  return std::ranges::any_of(variables_, [&](int j) { return a.size(j) <= (a.is_row(j) ? 1 : 0); });
}

Model Presolved::model() const {
  const Index columns = std::ssize(costs_);
  const Index rows = std::ssize(variables_) - columns;
  return {.matrix = SparseView{{rows, columns, offsets_, indices_, Layout::column_major}, values_},
          .costs = costs_,
          .row_lower = std::span(lower_).last(rows),
          .row_upper = std::span(upper_).last(rows),
          .column_lower = std::span(lower_).first(columns),
          .column_upper = std::span(upper_).first(columns),
          .sense = original_.model().sense,
          .constant = problem_.sign() * problem_.constant(),
          .epsilons = original_.model().epsilons};
}

Solution Presolved::restore(const Solution& reduced) const {
  const Index n = original_.columns();
  Point point = point_with(reduced.basis);
  spread(reduced.x, reduced.activities, 1, point.values);
  spread(reduced.reduced_costs, reduced.duals, problem_.sign(), point.multipliers);
  postsolve(problem_, Meaning::solution, point);

  // A far bound that a reduction made may have been left out, where the model's own is near.
  const Model& model = original_.model();
  for (Index j = 0; j < std::ssize(point.places); ++j) {
    const Bounds own = j < n ? Bounds{model.column_lower[j], model.column_upper[j]}
                             : Bounds{model.row_lower[j - n], model.row_upper[j - n]};
    if (point.places[j] == Place::at_zero && own.rests_near()) point.places[j] = own.rest();
  }

  Solution solution{.status = reduced.status};
  solution.basis.columns.assign(point.places.begin(), point.places.begin() + n);
  solution.basis.rows.assign(point.places.begin() + n, point.places.end());
  if (reduced.status == Status::infeasible) {
    solution.farkas = restore_farkas(reduced);
    return solution;
  }
  solution.x = times(1, std::span(point.values).first(n));
  solution.activities = times(1, std::span(point.values).subspan(n));
  solution.objective = objective_at(original_.model(), solution.x);
  if (reduced.status == Status::optimal) {
    solution.reduced_costs = times(problem_.sign(), std::span(point.multipliers).first(n));
    solution.duals = times(problem_.sign(), std::span(point.multipliers).subspan(n));
  }
  if (reduced.status == Status::unbounded) solution.ray = restore_ray(reduced);
  return solution;
}

// Each variable gets the place that it would have if the point were a vertex.
lp::Point Presolved::restore(const lp::Point& reduced) const {
  const Matrix& a = problem_.matrix();
  const Index n = original_.columns();
  Point point = point_with({});
  spread(reduced.x, {}, 1, point.values);
  spread({}, reduced.duals, problem_.sign(), point.multipliers);
  for (const int j : variables_) {
    double& multiplier = point.multipliers[j];
    if (a.is_row(j)) {
      point.values[j] = a.product(j, point.values);
    } else {
      multiplier = problem_.cost(j) - a.product(j, point.multipliers);
      if (point.values[j] != problem_.bounds(j).at(side_for(multiplier))) multiplier = 0;
    }
    if (multiplier != 0) point.places[j] = side_for(multiplier);
  }
  postsolve(problem_, Meaning::solution, point);

  const Model& model = original_.model();
  point.values.resize(n);
  for (Index j = 0; j < n; ++j)
    point.values[j] = std::clamp(point.values[j], model.column_lower[j], model.column_upper[j]);
  return {std::move(point.values), times(problem_.sign(), std::span(point.multipliers).subspan(n))};
}

Point Presolved::point_with(const Basis& basis) const {
  const int count = problem_.matrix().lines();
  Point point{std::vector<double>(count), std::vector<double>(count), std::vector<Place>(count)};
  auto variable = variables_.begin();
  for (const Place place : basis.columns) point.places[*variable++] = place;
  for (const Place place : basis.rows) point.places[*variable++] = place;
  return point;
}

// From the reduced model's numbering to the problem's. A list may be empty.
void Presolved::spread(std::span<const double> of_columns, std::span<const double> of_rows,
                       double factor, std::span<double> all) const {
  for (std::size_t at = 0; const double value : of_columns) all[variables_[at++]] = factor * value;
  for (std::size_t at = costs_.size(); const double value : of_rows) {
    all[variables_[at++]] = factor * value;
  }
}

std::vector<double> Presolved::restore_ray(const Solution& reduced) const {
  Point point = point_with(reduced.basis);
  spread(reduced.ray, {}, 1, point.values);
  for (const int row : std::span(variables_).subspan(costs_.size())) {
    point.values[row] = problem_.matrix().product(row, point.values);
  }
  postsolve(problem_, Meaning::ray, point);
  return times(1, std::span(point.values).first(original_.columns()));
}

std::vector<double> Presolved::restore_farkas(const Solution& reduced) const {
  Point point = point_with(reduced.basis);
  spread({}, reduced.farkas, 1, point.multipliers);
  for (const int column : std::span(variables_).first(costs_.size())) {
    point.multipliers[column] = -problem_.matrix().product(column, point.multipliers);
  }
  postsolve(problem_, Meaning::farkas, point);
  return times(1, std::span(point.multipliers).subspan(original_.columns()));
}

}  // namespace pivotry::lp::presolve
