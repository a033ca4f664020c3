#include "lp/simplex/certificates.hpp"

#include <algorithm>
#include <cmath>

#include "lp/check/check.hpp"

namespace pivotry::lp {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// Scales by a power of two to a largest entry between 1 and 2, and clears the dust of refinement.
void normalise(std::vector<double>& v) {
  double largest = 0;
  for (const double entry : v) largest = std::max(largest, std::abs(entry));
  if (largest == 0 || !std::isfinite(largest)) return;
  for (double& entry : v) {
    entry = std::ldexp(entry, -std::ilogb(largest));
    if (std::abs(entry) < 1e-30) entry = 0;
  }
}

// v / |unit|, rounded to so many bits.
std::vector<double> divided(std::vector<double> v, double unit, int bits) {
  for (double& entry : v) {
    int exponent = 0;
    const double fraction = std::frexp(entry / std::abs(unit), &exponent);
    entry = std::ldexp(std::round(std::ldexp(fraction, bits)), exponent - bits);
  }
  return v;
}

// Σᵢ |aᵢⱼ·yᵢ|, which bounds what rounding y does to variable j's entry of [A −I]ᵀ·y.
double terms_of(const ColumnsView& a, int j, std::span<const double> y) {
  if (j >= a.columns) return std::abs(y[j - a.columns]);
  double sum = 0;
  a.for_each(j, [&](int i, double value) { sum += std::abs(value * y[i]); });
  return sum;
}

}  // namespace

Result Certificates::checked(Result result) const {
  result.check = check(validated_, result);
  return result;
}

Result Certificates::point(Status status) const {
  const int n = program_.columns();
  Result result;
  result.status = status;
  result.basis = vertex_.basis();
  result.x = vertex_.values();
  result.x.resize(n);
  for (int i = 0; const Extended activity : program_.matrix.times(result.x)) {
    result.activities.push_back(static_cast<double>(activity * program_.units[n + i++]));
  }
  Extended objective = 0;
  for (int j = 0; j < n; ++j) {
    objective += Extended{program_.cost[j]} * result.x[j];
    result.x[j] = result.x[j] * program_.units[j] + 0.0;  // Adding zero turns −0 into 0.
  }
  result.objective = static_cast<double>(objective * program_.objective_unit + program_.constant);
  return result;
}

Result Certificates::optimal() const {
  Result result = point(Status::optimal);
  for (int j = 0; j < program_.variables(); ++j) {
    const double rate = vertex_.state().reduced[j] * program_.objective_unit / program_.units[j];
    (j < program_.columns() ? result.reduced_costs : result.duals).push_back(rate + 0.0);
  }
  return checked(std::move(result));
}

Result Certificates::unbounded(const std::vector<double>& ray) const {
  Result result = point(Status::unbounded);
  result.ray = ray;
  return checked(std::move(result));
}

Result Certificates::farkas(std::vector<double> y) const {
  for (int i = 0; i < program_.rows(); ++i) y[i] /= program_.units[program_.columns() + i];
  normalise(y);
  Result result;
  result.status = Status::infeasible;
  result.basis = vertex_.basis();
  result.farkas = std::move(y);
  return checked(std::move(result));
}

std::optional<Result> Certificates::crossed_bounds() const {
  const Model& model = validated_.model();
  if (std::ranges::equal(model.column_lower, model.column_upper, std::less_equal{}) &&
      std::ranges::equal(model.row_lower, model.row_upper, std::less_equal{})) {
    return std::nullopt;
  }
  return farkas(std::vector<double>(program_.rows()));
}

// The vector is j's row of the inverse, with the sign of the violation.
std::optional<Result> Certificates::infeasible(int j) {
  const State& state = vertex_.state();
  const ColumnsView& a = program_.matrix.view();
  const std::vector<double> v = vertex_.values();
  const double excess = state.excess(j, v[j]);
  std::vector<double> targets(state.variables);
  std::vector<double> y(state.rows);
  targets[j] = excess > 0 ? 1 : -1;
  vertex_.refine_dual(targets, y);

  // A model whose decimal numbers are feasible can miss by their rounding to binary.
  double rounding = 0;
  for (int other = 0; other < state.variables; ++other) {
    if (v[other] != 0) rounding += kEpsilon * std::abs(v[other]) * terms_of(a, other, y);
  }
  if (!(std::abs(excess) > rounding)) return std::nullopt;
  Result result = farkas(y);
  if (result.check.passed) return result;

  // The other basic columns' entries are zero only up to the rounding of y, which large
  // coefficients can make too much. So each is aimed a little to its harmless side, if it has one.
  std::vector<double> aimed = y;
  for (const int other : std::span(state.basic, state.rows)) {
    if (other == j || other >= a.columns) continue;
    const int side = int{std::isinf(state.lower[other])} - int{std::isinf(state.upper[other])};
    targets[other] = side * 2 * kEpsilon * terms_of(a, other, y);
  }
  vertex_.refine_dual(targets, aimed);
  if (Result retry = farkas(aimed); retry.check.passed) return retry;

  // Other scales round differently. With whole coefficients, one often needs no rounding at all.
  if (!(result.check.margin > kLeastMargin) || result.check.residual > 1e4 * kResidualLimit) {
    return std::nullopt;
  }
  for (int i = 0; i < state.rows && retries_left_ > 0; ++i) {
    if (result.farkas[i] == 0) continue;
    --retries_left_;
    for (Result retry : {farkas(divided(aimed, y[i], 53)), farkas(divided(y, y[i], 46))}) {
      if (retry.check.passed) return retry;
    }
  }
  return std::nullopt;
}

std::optional<std::vector<double>> Certificates::ray(int j) const {
  std::vector<double> direction(program_.variables());
  direction[j] = vertex_.state().reduced[j] < 0 ? 1 : -1;
  vertex_.refine_primal(direction);
  direction.resize(program_.columns());
  for (int column = 0; double& entry : direction) entry *= program_.units[column++];
  normalise(direction);
  const Check figures = unbounded(direction).check;
  if (figures.margin > kLeastMargin && figures.residual <= kResidualLimit) return direction;
  return std::nullopt;
}

}  // namespace pivotry::lp
