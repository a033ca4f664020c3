// The driver of ranging: which solutions have ranges, and those ranges in the model's units.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "core/host_memory.hpp"
#include "lp/explain/tableau_ranging.hpp"
#include "lp/model/validated_model.hpp"
#include "pivotry/lp/explain.hpp"

namespace pivotry::lp {
namespace {

using explain::Leeway;

[[noreturn]] void refuse(std::string_view reason) {
  throw UsageError(fmt::format("ranging needs a proved optimum with its basis, but {}", reason));
}

// The columns' places and then the rows'.
std::vector<Place> checked_places(const Program& program, const Basis& basis) {
  std::vector<Place> places = basis.columns;
  places.insert(places.end(), basis.rows.begin(), basis.rows.end());
  if (const Index basic = std::ranges::count(places, Place::basic); basic != program.rows())
    refuse(fmt::format("{} variables are basic for {} rows", basic, program.rows()));
  for (int j = 0; j < program.variables(); ++j) {
    const double lower = program.lower[j];
    const double upper = program.upper[j];
    if ((places[j] == Place::at_lower && std::isinf(lower)) ||
        (places[j] == Place::at_upper && std::isinf(upper)) ||
        (places[j] == Place::at_zero && (lower > 0 || upper < 0))) {
      refuse("the basis does not suit the model's bounds");
    }
  }
  return places;
}

// The check lets a claim pass whose point is optimal although its basis is not. An answer that
// holds within rounding has a basis that misses by a modest multiple of that.
void require_optimal_basis(const Model& model, double violation) {
  constexpr double kMostRoundings = 1000;
  const auto [matrix, costs, rows, columns] = model.epsilons;
  const double epsilon = std::max({matrix, costs, rows, columns});
  if (violation > std::max(kGapLimit, kMostRoundings * epsilon)) refuse("the basis is not optimal");
}

// `unit` turns the leeway into the model's units. It is a power of two, of either sign.
Range range_around(double value, Leeway leeway, double unit) {
  // What decimals leave of an end that is 0, as in 0.1 + 0.2 − 0.3.
  constexpr double kCancelled = 4 * std::numeric_limits<double>::epsilon();
  constexpr double kLargestResidue = 1e-12;
  if (unit < 0) std::swap(leeway.down, leeway.up);
  const auto moved = [&](const dd_real& step, double sign) {
    const double factor = sign * std::abs(unit);
    if (std::isinf(to_double(step) * factor)) return sign * kInfinity;
    const double end = to_double(mul_pwr2(step, factor) + value);
    return std::abs(end) <= std::min(kCancelled * std::abs(value), kLargestResidue) ? 0 : end;
  };
  return {value, moved(leeway.down, -1), moved(leeway.up, 1)};
}

// A binding side may move until it meets the other.
Range binding_range(double lower, double upper, Place place, const Leeway& leeway, double unit) {
  Range range = range_around(place == Place::at_lower ? lower : upper, leeway, unit);
  if (lower >= upper) return range;
  if (place == Place::at_lower) range.upper = std::min(range.upper, upper);
  if (place == Place::at_upper) range.lower = std::max(range.lower, lower);
  return range;
}

// A side that does not bind may move until it meets the activity.
Range slack_range(double lower, double upper, double activity) {
  if (std::isinf(lower) && std::isinf(upper)) return {};
  if (lower == upper) return {lower, lower, upper};
  if (activity >= lower / 2 + upper / 2) return {upper, std::min(activity, upper), kInfinity};
  return {lower, -kInfinity, std::max(activity, lower)};
}

std::vector<double> activities_of(const Program& program, const Solution& solution) {
  if (!solution.activities.empty()) return solution.activities;
  std::vector<double> activities = program.matrix.times(program.scaled({.x = solution.x}).x);
  for (int i = 0; i < program.rows(); ++i) activities[i] *= program.units[program.columns() + i];
  return activities;
}

Ranging range_basis(const core::Backend& backend, const Model& model, const Solution& solution,
                    const Progress& progress) {
  const Program program(model);
  const int n = program.columns();
  const double fixed = 500.0 * program.rows() + 100.0 * n +
                       40 * static_cast<double>(program.matrix.view().entries());
  const auto require_room = [&](double factor_entries) {
    core::require_host_memory(backend, "ranging a linear program", fixed + 100 * factor_entries);
  };
  require_room(0);
  const std::vector<Place> places = checked_places(program, solution.basis);
  const auto leeways = explain::range_tableau(program, places, require_room, progress);
  if (!leeways) return {.status = Status::check_failed};
  require_optimal_basis(model, leeways->violation);

  Ranging ranges;
  for (int j = 0; j < n; ++j) {
    ranges.costs.push_back(
        range_around(model.costs[j], leeways->costs[j], program.objective_unit / program.units[j]));
  }
  const std::vector<double> activities = activities_of(program, solution);
  for (int i = 0; i < program.rows(); ++i) {
    const double lower = model.row_lower[i];
    const double upper = model.row_upper[i];
    const Place place = places[n + i];
    ranges.right_sides.push_back(
        place == Place::at_lower || place == Place::at_upper
            ? binding_range(lower, upper, place, leeways->activities[i], program.units[n + i])
            : slack_range(lower, upper, activities[i]));
  }
  return ranges;
}

}  // namespace

Ranging ranging(Context& context, const Model& model, const Solution& solution,
                const Progress& progress) {
  if (solution.status != Status::optimal)
    refuse(fmt::format("the solution's status is {}", to_string(solution.status)));
  if (is_empty(solution.basis) && !(solution.x.empty() && solution.duals.empty()))
    refuse("the solution has no basis");
  if (!check_solution(context, model, solution).passed)
    refuse("the solution fails the check for this model, which allows no feasibility tolerance");

  core::Backend& backend = core::Backend::of(context);
  Ranging ranges;
  backend.run([&] {
    const ValidatedModel validated(backend, model);
    ranges = range_basis(backend, validated.model(), solution, progress);
  });
  if (progress && !progress(1)) throw Cancelled();
  return ranges;
}

}  // namespace pivotry::lp
