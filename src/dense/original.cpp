#include "dense/original.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/scalar_types.hpp"
#include "core/staging.hpp"

namespace pivotry::dense {
namespace {

// Of entries that are not negative, clipped as spreads_of clips a row's.
Spread spread_of(const std::vector<double>& v) {
  const auto length = static_cast<double>(v.size());
  const double most = 2 * std::accumulate(v.begin(), v.end(), 0.0) / length;
  double sum = 0;
  double squares = 0;
  for (const double entry : v) {
    const double clipped = std::min(entry, most);
    sum += clipped;
    squares += clipped * clipped;
  }
  return Spread::of(sum, squares, length);
}

// A probe with like entries in the caller's units, in those of Â's rows.
template <class T>
std::vector<T> probe_as_given(const Equilibration& equilibration, std::uint64_t seed) {
  const std::vector<int> rows = equilibration.rows.to_host();
  const HostProbes<T> probes = random_probes<T>(std::ssize(rows), seed);
  const int top_row = std::ranges::max(rows);
  std::vector<T> v(rows.size());
  for (std::size_t i = 0; i < v.size(); ++i)
    v[i] = static_cast<T>(core::times_power_of_two(probes[i], rows[i] - top_row));
  return v;
}

// Bounds on the errors of y = X̂·v, from the norms that the check found for the rows of X̂·Â − I or
// the columns of Â·X̂ − I. The errors are (X̂·Â − I)·y, or equally X̂·(Â·X̂ − I)·v, and the signs of
// rounding errors are as good as random.
template <class T>
std::vector<double> bound_errors(Steps<T>& steps, Scaled<T> x, const std::vector<T>& v,
                                 const std::vector<T>& y, std::vector<double> residuals,
                                 InverseSide side) {
  // A smaller residual is lost beside its probe.
  for (double& residual : residuals) residual += core::kUnitRoundoff<T>;
  double factor = 0;
  if (side == InverseSide::left) {
    for (const T& entry : y) factor = worse(factor, std::abs(entry));
  } else {
    for (std::size_t j = 0; j < v.size(); ++j)
      factor = std::hypot(factor, residuals[j] * std::abs(v[j]));
  }
  std::vector<double> bounds = side == InverseSide::left
                                   ? std::move(residuals)
                                   : column_norms(steps, x.transpose(), Norm::largest).to_host();
  for (double& bound : bounds) bound *= factor;
  return bounds;
}

}  // namespace

template <class T>
Original<T>::Original(Steps<T>& steps, Operand<const T> a, Memory memory)
    : steps_(steps), a_(a), reads_bands_(memory != steps.backend().memory()) {}

template <class T>
Original<T>::Original(Steps<T>& steps, Scaled<T> a) : steps_(steps) {
  const core::Buffer<double> sums = column_norms(steps, a.transpose(), Norm::one);
  spreads_ = spreads_of(steps, a, sums);
  row_sums_ = sums.to_host();
}

// A band takes no more memory than the elimination's scratch, which is free by now.
template <class T>
Product<T> Original<T>::multiply(Scaled<T> a, const std::vector<T>& v) const {
  if (!reads_bands_) return dense::multiply(steps_, a, v);
  const Index n = a.matrix.rows();
  const Index height = std::min(n, steps_.panel_width(Form::gauss_jordan, n));
  const core::Buffer<T> room(steps_.backend(), height * n);
  Product<T> product;
  for (Index first = 0; first < n; first += height) {
    Scaled<T> band = a(Range{first, n}.head(height), {0, n});
    const Block<const T> from = band.matrix.stored;
    const Block<T> to{room.data(), from.rows, from.columns, from.columns};
    core::transfer(steps_.backend(), from, to);
    band.matrix.stored = to;
    const Product<T> part = dense::multiply(steps_, band, v);
    product.values.insert(product.values.end(), part.values.begin(), part.values.end());
    product.sizes.insert(product.sizes.end(), part.sizes.begin(), part.sizes.end());
  }
  return product;
}

// |Â|·v, or a lower bound that is exact for a constant v. The rest of v adds at least n times the
// product of the means less the product of the standard deviations, by Cauchy and Schwarz.
template <class T>
std::vector<double> Original<T>::sizes(Scaling scaling, std::vector<double> v) const {
  if (a_) return multiply({*a_, scaling}, std::vector<T>(v.begin(), v.end())).sizes;
  const double least = std::ranges::min(v);
  for (double& entry : v) entry -= least;
  const Spread rest = spread_of(v);
  const auto n = static_cast<double>(v.size());
  std::vector<double> bounds(v.size());
  for (std::size_t i = 0; i < v.size(); ++i) {
    const double mean = spreads_[i].mean * rest.mean - spreads_[i].deviation * rest.deviation;
    bounds[i] = least * row_sums_[i] + n * std::max(0.0, mean);
  }
  return bounds;
}

// Whether each entry of X·v, for a v of like entries in the caller's units, is as accurate as
// rounding A would leave it. Its error is about X·(A·X·v − v), against u·|X|·|A|·|X|·|v|.
template <class T>
bool Original<T>::is_accurate_as_given(Scaled<T> x, const Attempt<T>& attempt,
                                       const DenseOptions& options) const {
  const Scaling scaling = attempt.equilibration.scaling();
  const std::vector<T> v = probe_as_given<T>(attempt.equilibration, options.seed);
  const Product<T> y = dense::multiply(steps_, x, v);
  std::vector<double> errors;
  if (a_) {
    std::vector<T> residual = multiply({*a_, scaling}, y.values).values;
    for (std::size_t i = 0; i < v.size(); ++i) residual[i] -= v[i];
    for (const T& error : dense::multiply(steps_, x, residual).values)
      errors.push_back(std::abs(error));
  } else if (attempt.check) {
    errors = bound_errors(steps_, x, v, y.values, attempt.check->row_residuals(), options.side);
  }
  const double rounding = (8 + std::sqrt(v.size())) * core::kUnitRoundoff<T>;
  return std::ranges::equal(errors, multiply_sizes(steps_, x, sizes(scaling, y.sizes)),
                            [&](double error, double size) { return error <= rounding * size; });
}

template <class T>
bool Original<T>::doubts(Operand<const T> inverse, const Attempt<T>& attempt,
                         const DenseOptions& options) const {
  const Equilibration& equilibration = attempt.equilibration;
  const core::Units units = equilibration.units();
  const double rcond = attempt.result.rcond;
  const bool is_ok = attempt.result.status == Status::ok;
  if (is_ok && !options.check) return false;
  if (is_ok && units.are_alike() && !may_gain(units, rcond, inverse.rows())) return false;
  if (rcond == 0 || (!units.are_alike() && (!is_ok || units.are_extreme<T>()))) return true;

  const Scaled<T> x{inverse, equilibration.inverse_scaling().undo()};
  const auto matrix_sizes = [&](const std::vector<double>& v) {
    return sizes(equilibration.scaling(), v);
  };
  return bauer_step<T>(inverse.rows(), matrix_sizes, sizes_of_inverse(steps_, x)) ||
         (is_ok && !units.are_alike() && !is_accurate_as_given(x, attempt, options));
}

#define PIVOTRY_INSTANTIATE(T) template class Original<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
