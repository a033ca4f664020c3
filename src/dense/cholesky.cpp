// Cholesky's factor for the caller, from the elimination's L and U = D·Lᴴ.
#include <cmath>

#include "core/scalar_types.hpp"
#include "dense/factorization.hpp"
#include "dense/factors.hpp"
#include "dense/hermitian.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"

namespace pivotry::dense {
namespace {

// It is ok if A − Aᴴ is as small as the factors' backward error may be, in the units of the
// diagonal if that is positive. The probes are real, so Aᴴ·w mirrors Aᵀ·w.
template <class T>
DenseResult judge_symmetry(Steps<T>& steps, Block<const T> given, std::uint64_t seed) {
  require_finite<T>(steps, {given});
  const std::optional<Equilibration> units = equilibrate_hermitian(steps, given);
  const Scaled<T> a{{given}, units ? units->scaling() : Scaling{}};
  const double norm = matrix_norm(column_norms(steps, a, Norm::one));
  if (!std::isfinite(norm)) return kNotPositiveDefinite;  // Whose entries are below 4.
  const Probes<T> probes(steps.backend(), random_probes<T>(given.rows, seed));
  const HostProbes<T> straight = multiply_probes(steps, a, probes).to_host();
  const HostProbes<T> mirrored = multiply_probes(steps, a.transpose(), probes).to_host();
  double difference = 0;
  for (std::size_t at = 0; at < straight.size(); ++at) {
    difference = worse(difference, std::abs(straight[at] - core::conjugate(mirrored[at])));
  }
  const ResidualCheck check =
      check_backward_error<T>(difference == 0 ? 0 : difference / norm, given.rows);
  return {check.passed ? Status::ok : Status::not_hermitian, NAN, check};
}

template <class T>
void take_factor(Steps<T>& steps, const Factorization<T>& factors, bool is_upper, Block<T> to) {
  using Real = core::Real<T>;
  const Index n = factors.order;
  const std::vector<int> exponents = factors.equilibration.rows.to_host();
  std::vector<Real> diagonals(3 * n);
  for (Index k = 0; k < n; ++k) {
    const Real root = diagonals[k] = std::sqrt(std::real(factors.pivots.values[k]));
    diagonals[n + k] = is_upper ? 1 / root : root;
    diagonals[2 * n + k] = core::times_power_of_two(Real{1}, -exponents[k]);
  }
  const core::Buffer<Real> there(steps.backend(), diagonals);
  steps.for_each_entry(TakeCholeskyFactor<T>{to, factors.lu.block(), is_upper, there.data(),
                                             there.data() + n, there.data() + 2 * n});
}

// The stored block of a column-major matrix is its conjugate, whose factor is the conjugate too. So
// the layout only decides which triangle that is.
template <class T>
DenseResult cholesky(Steps<T>& steps, MatrixView<const T> a, MatrixView<T> factor,
                     const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  core::require_valid(backend, a, "the matrix");
  core::require_valid(backend, factor, "the factors");
  backend.require_memory(fmt::format("factoring a {} matrix", core::shape_of(a)),
                         core::staging_bytes(backend, factor) + factor_bytes(steps, a.rows()));
  const core::Staged<T> staged(backend, factor, core::Contents::discarded);
  const Block<T> whole = staged.operand().stored;
  if (whole.data != a.data()) core::transfer(backend, core::operand_of(a).stored, whole);
  if (options.structure != MatrixStructure::positive_definite) {
    const DenseResult symmetry = judge_symmetry<T>(steps, whole, options.seed);
    if (symmetry.status != Status::ok) return symmetry;
  }
  const bool is_upper = is_stored_upper(options.triangle, a.layout());
  steps.for_each_entry(MakeHermitian<T>{whole, is_upper});
  const Factorization<T> factors = factor_hermitian<T>(steps, {whole}, options);
  if (factors.result.status == Status::not_positive_definite) return factors.result;
  take_factor(steps, factors, is_upper, whole);
  staged.write_back();
  return factors.result;
}

}  // namespace

template <class T>
DenseResult cholesky(Context& context, MatrixView<const T> a, MatrixView<T> factor,
                     const DenseOptions& options) {
  return run_job<T>(context, {},
                    [&](Steps<T>& steps) { return cholesky(steps, a, factor, options); });
}

#define PIVOTRY_INSTANTIATE(T) \
  template DenseResult cholesky(Context&, MatrixView<const T>, MatrixView<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
