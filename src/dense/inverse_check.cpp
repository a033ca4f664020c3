#include "dense/inverse_check.hpp"

#include <algorithm>

#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/equilibrate.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"
#include "dense/rescale.hpp"

namespace pivotry {
namespace dense {
namespace {

template <class T>
DenseResult check_scaled(Steps<T>& steps, Operand<const T> given, Operand<const T> claimed,
                         const Equilibration& equilibration, const DenseOptions& options) {
  const Scaled<T> a{given, equilibration.scaling()};
  const Scaled<T> x{claimed, equilibration.inverse_scaling().undo()};

  const double rcond = reciprocal_condition(matrix_norm(column_norms(steps, a, Norm::one)),
                                            matrix_norm(column_norms(steps, x, Norm::one)));
  const auto check_left = [&](Scaled<T> matrix, Scaled<T> inverse) {
    InverseCheck<T> inverse_check(steps, matrix, options.seed);
    inverse_check.multiply(inverse);
    return inverse_check.verdict(rcond);
  };
  // A stable method keeps X·A − I or A·X − I small, but not both. NumPy's keeps the second.
  ResidualCheck check = check_left(a, x);
  if (!check.passed) {
    const ResidualCheck right = check_left(a.transpose(), x.transpose());
    if (right.passed) check = right;
  }
  return {check.passed ? Status::ok : Status::check_failed, rcond, check};
}

template <class T>
DenseResult check_inverse(Steps<T>& steps, MatrixView<const T> a_view, MatrixView<const T> x_view,
                          const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  core::require_square(backend, a_view);
  core::require_valid(backend, x_view, "the inverse");
  const Index n = a_view.rows();
  if (x_view.rows() != n || x_view.columns() != n) {
    throw UsageError(fmt::format("the matrix is {}, but the inverse is {}", core::shape_of(a_view),
                                 core::shape_of(x_view)));
  }
  if (n == 0) return {.check = kNothingToCheck};
  backend.require_memory(fmt::format("checking a {} inverse", core::shape_of(a_view)),
                         core::staging_bytes(backend, a_view) +
                             core::staging_bytes(backend, x_view) + vector_bytes(n));

  const core::Staged<const T> staged_a(backend, a_view);
  const core::Staged<const T> staged_x(backend, x_view);
  const Equilibration equilibration = equilibrate(steps, staged_a.operand());
  require_finite(backend, staged_a.operand(), equilibration);
  const DenseResult first =
      check_scaled(steps, staged_a.operand(), staged_x.operand(), equilibration, options);
  if (first.check.passed || !std::isfinite(first.check.residual)) return first;
  // Its units may be all that makes the matrix look too ill conditioned for a proof.
  const Scaled<T> x{staged_x.operand(), equilibration.inverse_scaling().undo()};
  const auto better =
      scale_towards_bauer(steps, staged_a.operand(), equilibration, sizes_of_inverse(steps, x));
  if (!better) return first;
  const DenseResult second =
      check_scaled(steps, staged_a.operand(), staged_x.operand(), *better, options);
  return second.check.passed ? second : first;
}

}  // namespace

template <class T>
InverseCheck<T>::InverseCheck(Steps<T>& steps, Scaled<T> a, std::uint64_t seed)
    : steps_(steps),
      probes_(random_probes<T>(a.matrix.rows(), seed)),
      products_(multiply_probes(steps, a, Probes<T>(steps.backend(), probes_))) {}

template <class T>
void InverseCheck<T>::multiply(Scaled<T> x) {
  products_ = multiply_probes(steps_, x, products_);
}

// The largest entry is used, since an average would hide one wrong row among thousands.
template <class T>
ResidualCheck InverseCheck<T>::verdict(double rcond) const {
  const HostProbes<T> returned = products_.to_host();
  const Index n = std::ssize(returned) / kProbeCount;
  double residual = 0;
  for (Index probe = 0; probe < kProbeCount; ++probe) {
    double error = 0;
    double size = 0;
    for (Index i = probe * n; i < (probe + 1) * n; ++i) {
      error = worse(error, std::abs(returned[i] - probes_[i]));
      size = std::max(size, core::magnitude(probes_[i]));
    }
    residual = worse(residual, error / size);
  }
  // For an ill-conditioned matrix the rounding bound alone would accept 2X, −X or 0.
  const double limit = std::min(0.5, rounding_bound<T>(n, rcond));
  return {residual < limit, residual, limit};
}

template <class T>
std::vector<double> InverseCheck<T>::row_residuals() const {
  const HostProbes<T> returned = products_.to_host();
  std::vector<double> residuals(returned.size() / kProbeCount);
  for (std::size_t i = 0; i < returned.size(); ++i) {
    double& residual = residuals[i % residuals.size()];
    residual = worse(residual, std::abs(returned[i] - probes_[i]));
  }
  return residuals;
}

#define PIVOTRY_INSTANTIATE_CLASS(T) template class InverseCheck<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE_CLASS)

}  // namespace dense

template <Scalar T>
DenseResult check_inverse(Context& context, MatrixView<const T> a, MatrixView<const T> x,
                          const DenseOptions& options) {
  return dense::run_job<T>(context, {}, [&](dense::Steps<T>& steps) {
    return dense::check_inverse(steps, a, x, options);
  });
}

template <Scalar T>
DenseResult check_single_inverse(Context& context, MatrixView<const T> a, MatrixView<const T> x,
                                 const DenseOptions& options) {
  DenseResult result = check_inverse(context, a, x, options);
  ResidualCheck& check = result.check;
  check.limit = std::min(0.5, check.limit * (core::kUnitRoundoff<float> / core::kUnitRoundoff<T>));
  check.passed = check.passed || check.residual < check.limit;
  if (check.passed) result.status = Status::ok;
  return result;
}

#define PIVOTRY_INSTANTIATE(T)                                                                  \
  template DenseResult check_inverse(Context&, MatrixView<const T>, MatrixView<const T>,        \
                                     const DenseOptions&);                                      \
  template DenseResult check_single_inverse(Context&, MatrixView<const T>, MatrixView<const T>, \
                                            const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
