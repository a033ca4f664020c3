// det A = ± ∏ pivots / (det R · det C), kept as a mantissa and a power of two so that no partial
// product overflows.
#include <numeric>

#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/careful.hpp"
#include "dense/determinant.hpp"
#include "dense/factorization.hpp"
#include "dense/hermitian.hpp"
#include "dense/job.hpp"

namespace pivotry {
namespace dense {
namespace {

Index sum(const Exponents& exponents) {
  const std::vector<int> values = exponents.to_host();
  return std::accumulate(values.begin(), values.end(), Index{0});
}

template <class T>
SplitDeterminant<T> multiply_pivots(const Factorization<T>& factors) {
  // Nothing could show that a product of doubtful pivots is right.
  if (factors.shortage) std::rethrow_exception(factors.shortage);
  using Wide = core::Wide<T>;
  if (factors.result.status == Status::not_positive_definite) return {factors.result, NAN};
  Wide mantissa = factors.pivots.odd_exchanges != is_odd(factors.columns) ? -1 : 1;
  Index exponent = -sum(factors.equilibration.rows) - sum(factors.equilibration.columns);
  const auto normalized = [&exponent](Wide x) {
    const int shift = core::exponent_of(x);
    exponent += shift;
    return core::times_power_of_two(x, -shift);
  };
  for (const T& pivot : factors.pivots.values) {
    if (pivot == T(0)) return {factors.result};
    mantissa = normalized(core::multiply(mantissa, normalized(core::convert<Wide>(pivot))));
  }
  return {factors.result, mantissa, exponent};
}

template <class T>
Determinant<T> slogdet(Steps<T>& steps, MatrixView<const T> a, const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  core::require_square(backend, a);
  if (a.rows() == 0) return {{.check = options.check ? kNothingToCheck : ResidualCheck{}}};
  backend.require_memory(
      fmt::format("factoring a {} matrix", core::shape_of(a)),
      GivenMatrix<T>::bytes(backend, a, options) + factor_bytes(steps, a.rows()));
  const GivenMatrix<T> given(steps, a, options);
  SplitDeterminant<T> split = multiply_pivots(factor(steps, given.operand(), options));
  try {
    if (split.result.status == Status::check_failed)
      split = find_determinant_carefully(backend, given.operand(), options.progress);
  } catch (const MemoryError&) {  // NOLINT(bugprone-empty-catch): the failed check stands.
  }
  return in_every_form(split);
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
  return dense::with_range_judged(slogdet(context, a, options));
}

#define PIVOTRY_INSTANTIATE(T)                                                         \
  template Determinant<T> slogdet(Context&, MatrixView<const T>, const DenseOptions&); \
  template Determinant<T> det(Context&, MatrixView<const T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
