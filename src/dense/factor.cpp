// LU of a copy: equilibrate, eliminate, check the factors, estimate the condition number.
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/factorization.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"

namespace pivotry {
namespace dense {
namespace {

// The backward error of the factors: Âᵀ·w against Uᵀ·Lᵀ·P·w, relative to ‖Â‖₁‖w‖₂.
template <class T>
ResidualCheck check_factors(Steps<T>& steps, const Factorization<T>& factors,
                            const HostProbes<T>& probes) {
  const Index n = factors.order();
  HostProbes<T> exchanged(probes.size());
  for (Index start = 0; start < kProbeCount * n; start += n) {
    for (Index i = 0; i < n; ++i) exchanged[start + i] = probes[start + factors.pivots.order[i]];
  }
  const Scaled<T> transposed = Scaled<T>{{factors.lu.block()}}.transpose();
  const Probes<T> halfway =
      multiply_probes(steps, transposed, Probes<T>(steps.backend(), exchanged), Part::unit_upper);
  const HostProbes<T> actual = multiply_probes(steps, transposed, halfway, Part::lower).to_host();
  const HostProbes<T> expected = factors.weights.to_host();

  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    error += core::squared_modulus(actual[i] - expected[i]);
    size += core::squared_modulus(probes[i]);
  }
  return check_backward_error<T>(error == 0 ? 0 : std::sqrt(error / size) / factors.norm, n);
}

}  // namespace

template <class T>
double factor_bytes(const Steps<T>& steps, MatrixView<const T> a) {
  const Index n = a.rows();
  return core::staging_bytes(steps.backend(), a) + core::MatrixBuffer<T>::bytes(n, n) +
         Elimination<T>::scratch_bytes(steps, Form::lu, n) + vector_bytes(n);
}

template <class T>
Factorization<T> factor(Steps<T>& steps, MatrixView<const T> view, const DenseOptions& options,
                        Balance balance) {
  core::Backend& backend = steps.backend();
  core::require_square(backend, view);
  const Index n = view.rows();
  Factorization<T> factors;
  factors.device = backend.device();
  DenseResult& result = factors.result;
  if (n == 0) {
    if (options.check) result.check = kNothingToCheck;
    return factors;
  }
  backend.require_memory(fmt::format("factoring a {} matrix", core::shape_of(view)),
                         factor_bytes(steps, view));

  const core::Staged<const T> staged(backend, view);
  factors.equilibration = balance == Balance::equilibrated ? equilibrate(steps, staged.operand())
                                                           : no_equilibration(backend, n);
  const Scaled<T> a{staged.operand(), factors.equilibration.scaling()};
  const HostProbes<T> probes = random_probes<T>(n, options.seed);
  require_finite(backend, staged.operand(), factors.equilibration);
  factors.probes = Probes<T>(backend, probes);
  factors.weights = multiply_probes(steps, a.transpose(), factors.probes);
  const auto norms = column_norms(steps, a, Norm::one);

  factors.lu = core::MatrixBuffer<T>(backend, n, n);
  const Block<T> lu = factors.lu.block();
  steps.copy(a, nullptr, {lu});
  factors.pivots = Elimination<T>(steps, Form::lu, lu).run(options.progress);

  factors.norm = matrix_norm(norms);
  if (options.check) result.check = check_factors(steps, factors, probes);
  result.rcond =
      factors.pivots.has_negligible()
          ? 0
          : reciprocal_condition(factors.norm, estimate_inverse_norm<T>(steps, lu, options.seed));

  // Factors that multiply back to Â prove what their rcond says of it.
  const bool singular = result.rcond < core::kUnitRoundoff<T>;
  if (options.check ? !result.check.passed : singular && factors.pivots.grew()) {
    result.status = Status::check_failed;
  } else if (singular) {
    result.status = Status::singular;
  }
  return factors;
}

#define PIVOTRY_INSTANTIATE_TUNABLE(T)                                \
  template double factor_bytes(const Steps<T>&, MatrixView<const T>); \
  template Factorization<T> factor(Steps<T>&, MatrixView<const T>, const DenseOptions&, Balance);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE_TUNABLE)

}  // namespace dense

template <Scalar T>
Index LuFactors<T>::order() const {
  return dense::Factorization<T>::of(*this).order();
}

template <Scalar T>
DenseResult LuFactors<T>::result() const {
  return dense::Factorization<T>::of(*this).result;
}

template <Scalar T>
LuFactors<T> factor(Context& context, MatrixView<const T> a, const DenseOptions& options) {
  return dense::run_job<T>(context, {}, [&](dense::Steps<T>& steps) {
    return dense::factor(steps, a, options).publish();
  });
}

#define PIVOTRY_INSTANTIATE(T) \
  template class LuFactors<T>; \
  template LuFactors<T> factor(Context&, MatrixView<const T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
