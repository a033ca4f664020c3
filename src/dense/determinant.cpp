// det A = ± ∏ pivots / (det R · det C), kept as a mantissa and a power of two so that no partial
// product overflows.
#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/scalar_types.hpp"
#include "dense/factorization.hpp"
#include "dense/job.hpp"

namespace pivotry {
namespace dense {
namespace {

Index sum(const Exponents& exponents) {
  const std::vector<int> values = exponents.to_host();
  return std::accumulate(values.begin(), values.end(), Index{0});
}

template <class T>
Determinant<T> determinant_of(const Factorization<T>& factors) {
  using Wide = core::Wide<T>;
  if (factors.order() == 0) return {factors.result};
  Wide mantissa = factors.pivots.odd_exchanges ? -1 : 1;
  Index exponent = -sum(factors.equilibration.rows) - sum(factors.equilibration.columns);
  const auto normalized = [&exponent](Wide x) {
    const int shift = core::exponent_of(x);
    exponent += shift;
    return core::times_power_of_two(x, -shift);
  };
  for (const T& pivot : factors.pivots.values) {
    if (pivot == T(0)) return {factors.result, 0, -std::numeric_limits<double>::infinity(), 0};
    mantissa = normalized(core::multiply(mantissa, normalized(core::convert<Wide>(pivot))));
  }

  constexpr Index kBeyondRange = 4096;
  const auto shift = static_cast<int>(std::clamp(exponent, -kBeyondRange, kBeyondRange));
  return {factors.result, core::convert<T>(mantissa / std::abs(mantissa)),
          std::log(std::abs(mantissa)) + static_cast<double>(exponent) * std::numbers::ln2,
          core::convert<T>(core::times_power_of_two(mantissa, shift))};
}

template <class T>
MatrixView<const T> transposed(MatrixView<const T> a) {
  const Layout other = a.layout() == Layout::row_major ? Layout::column_major : Layout::row_major;
  return {a.data(), a.columns(), a.rows(), other, a.memory(), a.stride()};
}

// Whether a row was scaled down so far that a normal number could have become zero.
template <class T>
bool may_have_lost_entries(const Factorization<T>& factors) {
  return std::ranges::min(factors.equilibration.rows.to_host()) <
         -core::FloatFormat<core::Real<T>>::kFractionBits;
}

template <class T>
Determinant<T> slogdet(Steps<T>& steps, MatrixView<const T> a, const DenseOptions& options) {
  std::optional<Factorization<T>> factors = factor(steps, a, options);
  Determinant<T> result = determinant_of(*factors);
  const bool doubtful_zero = result.phase == T(0) && may_have_lost_entries(*factors);
  factors.reset();

  // The rare matrices whose entries blow up under row exchanges seldom do under column exchanges.
  if (result.status == Status::check_failed) {
    return determinant_of(factor(steps, transposed(a), options));
  }
  // The matrix stays singular to working precision, but its determinant is not claimed to be zero.
  if (doubtful_zero) {
    const Determinant<T> plain = determinant_of(factor(steps, a, options, Balance::as_given));
    if (std::isfinite(plain.log_abs)) return {{result}, plain.phase, plain.log_abs, plain.value};
  }
  return result;
}

}  // namespace
}  // namespace dense

template <Scalar T>
Determinant<T> slogdet(Context& context, MatrixView<const T> a, const DenseOptions& options) {
  return dense::run_job<T>(
      context, {}, [&](dense::Steps<T>& steps) { return dense::slogdet(steps, a, options); });
}

template <Scalar T>
Determinant<T> det(Context& context, MatrixView<const T> a, const DenseOptions& options) {
  Determinant<T> result = slogdet(context, a, options);
  const bool fits = core::is_finite(result.value) && !core::is_negligible(result.value);
  if (result.status == Status::ok && !fits) result.status = Status::out_of_range;
  return result;
}

#define PIVOTRY_INSTANTIATE(T)                                                         \
  template Determinant<T> slogdet(Context&, MatrixView<const T>, const DenseOptions&); \
  template Determinant<T> det(Context&, MatrixView<const T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
