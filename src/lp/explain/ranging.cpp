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

// A binding side may move until it meets the other.
Range binding_range(double lower, double upper, Place place, Range range) {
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

Ranging range_basis(const core::Backend& backend, const Model& model, const Solution& solution,
                    const Progress& progress) {
  const Program program(model);
  const int n = program.columns();
  const double fixed = 1000.0 * program.rows() + 300.0 * n +
                       40 * static_cast<double>(program.matrix.view().entries());
  const auto require_room = [&](double factor_entries) {
    core::require_host_memory(backend, "ranging a linear program", fixed + 120 * factor_entries);
  };
  require_room(0);
  const std::vector<Place> places = checked_places(program, solution.basis);
  const auto found = explain::range_tableau(program, places, require_room, progress);
  if (!found) return {.status = Status::check_failed};
  require_optimal_basis(model, found->violation);

  Ranging ranges;
  for (int j = 0; j < n; ++j) {
    // Adding to 0 leaves no −0.
    const auto [cost, lower, upper] = found->costs[j];
    ranges.costs.push_back(program.objective_unit < 0
                               ? Range{model.costs[j], 0 - upper, 0 - lower}
                               : Range{model.costs[j], 0 + lower, 0 + upper});
  }
  for (int i = 0; i < program.rows(); ++i) {
    const double lower = model.row_lower[i];
    const double upper = model.row_upper[i];
    const Place place = places[n + i];
    ranges.right_sides.push_back(place == Place::at_lower || place == Place::at_upper
                                     ? binding_range(lower, upper, place, found->activities[i])
                                     : slack_range(lower, upper, found->activities[i].value));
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
