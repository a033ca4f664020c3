#include "lp/exact/certificates.hpp"

#include <algorithm>
#include <cmath>

namespace pivotry::lp {
namespace {

// A ray that holds only within rounding must gain this many times what rounding could explain.
constexpr double kBlurredRayFactor = 64;
// Relative to the solver's allowance, and below the check's.
constexpr double kBlurredEntry = 1.5;
// The change that swamps an objective, as a share of it. Coarse data may cancel this far in any
// case.
constexpr double kSwampedShare = 5e-7;
constexpr double kLeastSwamping = 1e4;
// In roundings, a move of a scaled row that is not worth trying to explain by them.
constexpr double kSlightStep = 1e8;

// To a largest entry between 1 and 2, by a power of two if that is in range.
template <class Real>
std::vector<Real> normalised(std::vector<Real> v) {
  Size<Real> largest = 0.0;
  for (const Real& entry : v) largest = std::max(largest, size_of(entry));
  if (is_zero(largest)) return v;
  const double size = to_double(largest);
  const Real divisor = std::isnormal(size) ? Real(std::ldexp(1.0, std::ilogb(size))) : largest;
  for (Real& entry : v) entry = entry / divisor;
  return v;
}

// Adding zero turns −0 into 0.
template <class Real>
std::vector<double> rounded(const std::vector<Real>& v) {
  std::vector<double> doubles = to_doubles<Real>(v);
  for (double& entry : doubles) entry += 0.0;
  return doubles;
}

// The model's values of the variables in `range`.
template <class Real>
std::vector<Real> unscaled(const Program& program, const std::vector<Real>& v, core::Range range) {
  std::vector<Real> values;
  values.reserve(range.size());
  for (Index j = range.first; j < range.last; ++j)
    values.push_back(times_power(v[j], program.units[j]));
  return values;
}

template <class Real>
std::vector<Real> unscaled_rates(const Program& program, const std::vector<Real>& reduced,
                                 core::Range range) {
  std::vector<Real> rates;
  rates.reserve(range.size());
  for (Index j = range.first; j < range.last; ++j) {
    rates.push_back(times_power(reduced[j], program.objective_unit / program.units[j]));
  }
  return rates;
}

}  // namespace

template <class Measure>
Check Certificates::checked(Measure measure) {
  if (goal_ == Goal::guess) return {.passed = true};
  if (!checker_) checker_.emplace(validated_, tolerances_);
  return last_check_ = measure(*checker_);
}

Basis Certificates::basis_of(const std::vector<Place>& places) const {
  const auto rows = places.begin() + program_.columns();
  return {{places.begin(), rows}, {rows, places.end()}};
}

template <class Real>
Result Certificates::point(Status status, const PreciseVertex<Real>& vertex) const {
  const int n = program_.columns();
  Result result;
  result.status = status;
  result.basis = basis_of(vertex.places);
  result.x = rounded(unscaled(program_, vertex.values, {0, n}));
  result.activities = rounded(unscaled(program_, vertex.values, {n, program_.variables()}));
  result.objective = to_double(cost_of(program_, vertex.values).value * program_.objective_unit +
                               program_.constant);
  if (status == Status::check_failed && !last_check_.passed) result.check = last_check_;
  return result;
}

// Whether A has rounded entries, and y·A·x cancels so far that such roundings can move the
// objective by a good part of itself. The optimum of a model within rounding then says little about
// the given one's.
template <class Real>
bool Certificates::is_swamped(const PreciseVertex<Real>& vertex) const {
  const std::vector<double> v = to_doubles<Real>(vertex.values);
  if (std::ranges::all_of(allowances_.of_rows(v), [](double row) { return row == 0; }))
    return false;
  const std::vector<double> y = to_doubles(vertex.duals(program_));
  double terms = 0;
  for (const int j : program_.matrix.support_of<double>(v)) {
    program_.matrix.view().for_each(
        j, [&](int row, double entry) { terms += std::abs(y[row] * entry * v[j]); });
  }
  const double most = std::max(kSwampedShare / allowances_.matrix_rounding(), kLeastSwamping);
  const double unit = 1 / std::abs(program_.objective_unit);
  return terms > most * (unit + to_double(cost_of(program_, vertex.values).size));
}

template <class Real>
std::optional<Result> Certificates::finish(const PreciseVertex<Real>& vertex) {
  const int n = program_.columns();
  if (goal_ == Goal::proof && allowances_.is_drawn_on() && !allowances_.has_used_tolerance() &&
      is_swamped(vertex)) {
    return std::nullopt;
  }
  const std::vector<Real> x = unscaled(program_, vertex.values, {0, n});
  Result result = point(has_ray() ? Status::unbounded : Status::optimal, vertex);
  if (has_ray()) {
    result.ray = ray_;
    result.check = checked([&](const auto& checker) {
      return checking::joined(checker.feasible(result, x), ray_check_);
    });
  } else {
    if (!std::isfinite(result.objective)) return std::nullopt;
    const std::vector<Real> duals =
        unscaled_rates(program_, vertex.reduced, {n, program_.variables()});
    result.duals = rounded(duals);
    result.reduced_costs = rounded(unscaled_rates(program_, vertex.reduced, {0, n}));
    result.check = checked([&](const auto& checker) { return checker.optimal(result, x, duals); });
  }
  if (!result.check.passed) return std::nullopt;
  // However slightly it was changed, that model's status may not be the given one's.
  if (allowances_.is_drawn_on()) {
    result.check.accuracy = std::max(result.check.accuracy, Accuracy::rounding);
  }
  return result;
}

Result Certificates::crossed_bounds(const std::vector<Place>& places) {
  Result result;
  result.status = Status::infeasible;
  result.basis = basis_of(places);
  result.farkas.resize(program_.rows());
  result.check = checked([&](const auto& checker) { return checker.as_given(result); });
  return result;
}

// The rounding of A counts at the point where the model would be feasible. With a nearly singular
// basis that is far from the vertex: a Markov chain's equations hold at 0, and all but hold at its
// stationary distribution. So the second try is where the row that weighs most gives way.
template <class Real>
bool Certificates::widens(const PreciseVertex<Real>& vertex, std::span<const double> rates,
                          double margin, const EdgeOf& edge_of) {
  std::vector<double> v = to_doubles<Real>(vertex.values);
  if (allowances_.widen(rates, margin, v)) return true;
  const auto heaviest = std::ranges::max_element(rates.last(program_.rows()), {},
                                                 [](double rate) { return std::abs(rate); });
  const int j =
      program_.columns() + static_cast<int>(heaviest - rates.last(program_.rows()).begin());
  const double step = margin / rates[j];
  if (vertex.places[j] == Place::basic ||
      !(std::abs(step) < kSlightStep * allowances_.matrix_rounding()))
    return false;
  for (int k = 0; const double rate : edge_of(j)) v[k++] += step * rate;
  return allowances_.widen(rates, margin, v);
}

// Every feasible v has row·v = 0. The margin is how far the bounds keep row·v below that.
template <class Real>
Finding Certificates::try_farkas(const PreciseVertex<Real>& vertex, const std::vector<Real>& y,
                                 const std::vector<Sum<Real>>& row, std::span<const double> blur,
                                 const EdgeOf& edge_of, const Resolution<Real>& resolution) {
  const int n = program_.columns();
  const std::vector<double> rough_y = to_doubles<Real>(y);
  const auto counts_as_zero = [&](int j) {
    const Size<Real> size = size_of(row[j].value);
    if (is_zero(size)) return true;
    if (!(size <= row[j].size * (kBlurredEntry * allowances_.matrix_rounding()))) return false;
    return size <= allowances_.of_column(j, rough_y) + (blur.empty() ? 0 : blur[j]);
  };
  std::vector<double> rates(program_.variables());
  Sum<Real> reach;
  double bounds = 0;
  Accuracy of_zeros = Accuracy::exact;
  for (int j = 0; j < program_.variables(); ++j) {
    if (counts_as_zero(j)) {
      if (!is_zero(row[j].value)) of_zeros = Accuracy::rounding;
      reach.value += row[j].value * vertex.values[j];
      continue;
    }
    const double bound = is_negative(row[j].value) ? program_.lower[j] : program_.upper[j];
    if (std::isinf(bound)) return Finding::nothing;
    reach.add(row[j].value, bound);
    bounds += std::abs(bound);
    rates[j] = to_double(row[j].value);
  }
  if (!is_negative(reach.value)) return Finding::nothing;

  std::vector<Real> farkas;
  farkas.reserve(y.size());
  for (int i = 0; i < program_.rows(); ++i) farkas.push_back(y[i] * (1 / program_.units[n + i]));
  farkas = normalised(std::move(farkas));
  const Check check = checked([&](const auto& checker) { return checker.farkas(farkas); });
  const std::optional<Accuracy> at_best =
      check.passed && bounds > 0 ? resolution(size_of(reach.value) / bounds) : std::nullopt;
  if (at_best) {
    infeasible_ = Result{{.status = Status::infeasible,
                          .farkas = rounded(farkas),
                          .basis = basis_of(vertex.places)}};
    infeasible_->check = check;
    infeasible_->check.accuracy = std::max({check.accuracy, of_zeros, *at_best});
  }
  if (widens(vertex, rates, -to_double(reach.value), edge_of)) return Finding::allowed;
  return at_best ? Finding::proved : Finding::nothing;
}

template <class Real>
Finding Certificates::try_ray(int entering, const std::vector<Real>& direction,
                              std::span<const double> duals, bool is_blurred, Accuracy at_best) {
  const int n = program_.columns();
  const Real cost = cost_of(program_, direction).value;
  if (!is_negative(cost)) return Finding::nothing;
  double rounding = 0;
  for (int j = 0; j < n; ++j) {
    if (is_zero(direction[j])) continue;
    rounding += std::abs(to_double(direction[j])) *
                (allowances_.of_cost(j) + allowances_.of_column(j, duals));
  }
  const double gain = -to_double(cost);
  if (is_blurred && gain <= kBlurredRayFactor * rounding) return Finding::nothing;
  if (allowances_.excuse(entering, gain, rounding)) return Finding::allowed;

  const std::vector<Real> ray = normalised(unscaled(program_, direction, {0, n}));
  ray_check_ = checked([&](const auto& checker) { return checker.ray(ray); });
  if (!ray_check_.passed) return Finding::nothing;
  ray_check_.accuracy = std::max(ray_check_.accuracy, at_best);
  ray_ = rounded(ray);
  return Finding::proved;
}

#define PIVOTRY_INSTANTIATE(Real)                                                                \
  template Result Certificates::point(Status, const PreciseVertex<Real>&) const;                 \
  template std::optional<Result> Certificates::finish(const PreciseVertex<Real>&);               \
  template Finding Certificates::try_farkas(                                                     \
      const PreciseVertex<Real>&, const std::vector<Real>&, const std::vector<Sum<Real>>&,       \
      std::span<const double>, const EdgeOf&, const Resolution<Real>&);                          \
  template Finding Certificates::try_ray(int, const std::vector<Real>&, std::span<const double>, \
                                         bool, Accuracy);
PIVOTRY_INSTANTIATE(DoubleDouble)
PIVOTRY_INSTANTIATE(BigFloat)

}  // namespace pivotry::lp
