#include "lp/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "lp/check/figures.hpp"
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

}  // namespace

Check check(const ValidatedModel& validated, const Solution& solution) {
  const Status status = solution.status;
  if (status != Status::optimal && status != Status::infeasible && status != Status::unbounded) {
    return {};
  }
  require_lists(validated, solution);
  if (!is_finite(solution)) {
    if (status == Status::infeasible) return {.margin = 0, .residual = kInfinity};
    if (status == Status::unbounded) {
      return {.primal_violation = kInfinity, .margin = 0, .residual = kInfinity};
    }
    return {.primal_violation = kInfinity, .dual_violation = kInfinity, .gap = kInfinity};
  }
  return checking::measure(validated, solution);
}

Check check_solution(Context& context, const Model& model, const Solution& solution) {
  core::Backend& backend = core::Backend::of(context);
  Check result;
  backend.run([&] { result = check(ValidatedModel(backend, model), solution); });
  return result;
}

}  // namespace pivotry::lp
