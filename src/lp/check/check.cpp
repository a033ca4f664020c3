// The check of a claim from anywhere.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string_view>

#include "core/staging.hpp"
#include "lp/check/approximate.hpp"
#include "lp/check/backward_error.hpp"
#include "lp/check/figures.hpp"
#include "lp/simplex/simplex.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

// Throws UsageError unless the claim has the lists that its status calls for.
void require_lists(const ValidatedModel& validated, const Solution& claim) {
  const auto require = [&](const std::vector<double>& list, std::string_view name, Index count) {
    if (std::ssize(list) == count) return;
    throw UsageError(fmt::format("an {} solution needs {} entries in {}, but has {}",
                                 to_string(claim.status), count, name, list.size()));
  };
  if (claim.status == Status::infeasible) {
    require(claim.farkas, "farkas", validated.rows());
    return;
  }
  require(claim.x, "x", validated.columns());
  if (!claim.activities.empty()) require(claim.activities, "activities", validated.rows());
  if (claim.status == Status::unbounded) {
    require(claim.ray, "ray", validated.columns());
    return;
  }
  require(claim.duals, "duals", validated.rows());
  if (!claim.reduced_costs.empty())
    require(claim.reduced_costs, "reduced_costs", validated.columns());
}

bool is_finite(const Solution& claim) {
  for (const auto* list : {&claim.x, &claim.activities, &claim.duals, &claim.reduced_costs,
                           &claim.farkas, &claim.ray}) {
    if (!std::ranges::all_of(*list, [](double value) { return std::isfinite(value); }))
      return false;
  }
  return !std::isinf(claim.objective);
}

bool agree(double claimed, double proved) {
  return std::abs(claimed - proved) <= kGapLimit * (1 + std::abs(proved));
}

bool agree(const std::vector<double>& claimed, const std::vector<double>& proved) {
  return claimed.empty() ||
         std::ranges::equal(claimed, proved, [](double a, double b) { return agree(a, b); });
}

bool agree(const Solution& claim, const Solution& proved) {
  if (claim.status != proved.status) return false;
  if (claim.status == Status::infeasible) return agree(claim.farkas, proved.farkas);
  return (std::isnan(claim.objective) || agree(claim.objective, proved.objective)) &&
         agree(claim.x, proved.x) && agree(claim.activities, proved.activities) &&
         agree(claim.duals, proved.duals) && agree(claim.reduced_costs, proved.reduced_costs);
}

bool is_whole(const Model& model) {
  const auto is_exact = [](double number) { return std::floor(number) == number; };
  const auto are_exact = [&](std::span<const double> list) {
    return std::ranges::all_of(list, is_exact);
  };
  if (!std::ranges::all_of(std::array{model.costs, model.row_lower, model.row_upper,
                                      model.column_lower, model.column_upper},
                           are_exact)) {
    return false;
  }
  if (const auto* sparse = std::get_if<SparseView>(&model.matrix)) return are_exact(sparse->values);
  const auto a = core::operand_of(std::get<MatrixView<const double>>(model.matrix)).stored;
  for (Index line = 0; line < a.rows && a.columns > 0; ++line) {
    if (!are_exact({&a(line, 0), static_cast<std::size_t>(a.columns)})) return false;
  }
  return true;
}

double objective_of(const Model& model, const std::vector<double>& x) {
  return std::inner_product(x.begin(), x.end(), model.costs.begin(), model.constant);
}

// Doubles seldom hold an exact answer, so the basis is solved in high precision. That only offers
// vectors, which pass by the check's own sums or not at all.
Check check_basis(Context& context, const ValidatedModel& validated, const Solution& claim,
                  const Tolerances& tolerances) {
  Check given = checking::BackwardError(validated, tolerances).as_given(claim);
  if (claim.status == Status::unbounded) return given;  // Its basis is the point's, not the ray's.
  const Result solved = solve_basis(context, validated, claim, tolerances);
  if (agree(claim, solved)) return solved.check;
  if (claim.status == Status::infeasible) {
    // Doubles can lose a slight margin, and the basis can have several rows that prove it.
    const bool is_proved = solved.status == Status::infeasible && given.residual == 0 &&
                           agree(given.margin, solved.check.margin);
    return is_proved ? solved.check : given;
  }
  // The basis is not right for the model, but may be for one within its rounding.
  given.accuracy = std::max(given.accuracy, Accuracy::rounding);
  if (given.accuracy == Accuracy::rounding && is_whole(validated.model())) given.passed = false;
  if (given.passed || !checking::within_limits(validated, claim).passed) return given;

  // Or it has the rounding of many rows in one. Pivots share that out, and give redundant rows
  // other duals, so only the point and the objective can be compared.
  const Result near = solve_near_basis(context, validated, claim, tolerances);
  const Solution point{.status = claim.status, .objective = claim.objective, .x = claim.x};
  return agree(point, near) && agree(objective_of(validated.model(), claim.x), near.objective)
             ? near.check
             : given;
}

Check check(Context& context, const ValidatedModel& validated, const Solution& claim,
            const Tolerances& tolerances) {
  const Status status = claim.status;
  if (status != Status::optimal && status != Status::infeasible && status != Status::unbounded &&
      status != Status::approximate) {
    return {};
  }
  require_lists(validated, claim);
  if (!is_finite(claim)) {
    if (status == Status::infeasible) return {.margin = 0, .residual = kInfinity};
    if (status == Status::unbounded) {
      return {.primal_violation = kInfinity, .margin = 0, .residual = kInfinity};
    }
    return {.primal_violation = kInfinity, .dual_violation = kInfinity, .gap = kInfinity};
  }
  if (status == Status::approximate) return checking::check_approximate(validated, claim);
  if (is_empty(claim.basis)) return checking::within_limits(validated, claim);
  validated.require_fits(claim.basis, "the solution's basis");
  return check_basis(context, validated, claim, tolerances);
}

}  // namespace

Check check_solution(Context& context, const Model& model, const Solution& solution,
                     const Tolerances& tolerances) {
  require_valid(tolerances);
  core::Backend& backend = core::Backend::of(context);
  Check result;
  backend.run(
      [&] { result = check(context, ValidatedModel(backend, model), solution, tolerances); });
  return result;
}

}  // namespace pivotry::lp
