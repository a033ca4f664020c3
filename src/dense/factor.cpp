// LU of a copy: equilibrate, eliminate, check the factors, estimate the condition number. The rare
// matrix whose pivots grow, or whose units mislead, is factored again. Cholesky's method leaves its
// factors in the same form, so all that follows is shared.
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/factorization.hpp"
#include "dense/hermitian.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"
#include "dense/regularity.hpp"
#include "dense/rescale.hpp"

namespace pivotry {
namespace dense {
namespace {

// The backward error of the factors: Qᵀ·Âᵀ·w against Uᵀ·Lᵀ·P·w, relative to ‖Â‖₁‖w‖₂.
template <class T>
ResidualCheck check_factors(Steps<T>& steps, const Factorization<T>& factors,
                            const HostProbes<T>& probes) {
  const Index n = factors.order;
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
    const std::size_t j = i % n;
    const std::size_t place = factors.columns.empty() ? i : i - j + factors.columns[j];
    error += core::squared_modulus(actual[i] - expected[place]);
    size += core::squared_modulus(probes[i]);
  }
  return check_backward_error<T>(error == 0 ? 0 : std::sqrt(error / size) / factors.norm, n);
}

template <class T>
std::vector<T> solved(Steps<T>& steps, const Factorization<T>& factors, const std::vector<T>& v) {
  const Index n = factors.order;
  const core::Buffer<T> b(steps.backend(), v);
  const core::Buffer<T> x(steps.backend(), n);
  substitute<T>(steps, factors, {{{b.data(), n, 1, 1}}}, {x.data(), n, 1, 1});
  return x.to_host();
}

// dense/careful.hpp is for what defeats these tries too.
template <class T>
Factorization<T> eliminate_without_growth(Steps<T>& steps, Operand<const T> a,
                                          Equilibration equilibration, const ColumnOrder& columns,
                                          const DenseOptions& options) {
  constexpr int kShuffles = 3;
  Factorization<T> factors =
      factor_once(steps, Form::lu, a, std::move(equilibration), columns, options);
  for (int shuffle = 0; shuffle < kShuffles && factors.suffered_growth(); ++shuffle) {
    factors.lu = {};
    factors = factor_once(steps, Form::lu, a, std::move(factors.equilibration),
                          random_order(a.rows(), shuffle), for_second_try(options));
  }
  return factors;
}

template <class T>
bool is_nearly_singular(const Factorization<T>& factors) {
  return factors.result.status == Status::singular || factors.rcond < 4 * core::kUnitRoundoff<T>;
}

template <class T>
std::optional<Equilibration> next_scaling(Steps<T>& steps, Operand<const T> a,
                                          const Factorization<T>& factors) {
  if (factors.pivots.has_negligible() || factors.result.status == Status::check_failed)
    return std::nullopt;
  return scale_towards_bauer(steps, a, factors.equilibration, [&](const std::vector<double>& v) {
    return estimate_inverse_sizes(steps, factors, v);
  });
}

// Takes steps towards Bauer's scaling while they pay, with the columns in block triangular order.
// Factors that are only noise give way to the matching's scaling first. Returns the last factors,
// if there are new ones.
template <class T>
std::optional<Factorization<T>> follow_scalings(Steps<T>& steps, Operand<const T> a,
                                                const Factorization<T>& first,
                                                const DenseOptions& options) {
  const bool is_noise = is_nearly_singular(first);
  std::optional<Equilibration> scaling;
  if (!is_noise || (first.units.are_alike() && !first.pivots.has_negligible())) {
    scaling = next_scaling(steps, a, first);
    if (!scaling) return std::nullopt;
  }
  std::optional<Matched> matched = match(steps.backend(), a);
  if (!matched) return std::nullopt;
  const bool is_new = !matched->columns.empty() ||
                      matched->scaling.rows.to_host() != first.equilibration.rows.to_host();
  if (is_noise && is_new) scaling = std::move(matched->scaling);
  if (!scaling) scaling = next_scaling(steps, a, first);

  std::optional<Factorization<T>> latest;
  for (int round = 0; scaling && round < core::kScalingRounds; ++round) {
    const core::Units units = scaling->units();
    // Such exponents could not be told from those that stand for zero and infinity.
    if (units.rows.width() + units.columns.width() > core::kNotFiniteExponent / 8) break;
    latest.reset();
    latest = eliminate_without_growth(steps, a, std::move(*scaling), matched->columns, options);
    scaling = next_scaling(steps, a, *latest);
  }
  return latest;
}

}  // namespace

template <class T>
Factorization<T> factor_once(Steps<T>& steps, Form form, Operand<const T> given,
                             Equilibration equilibration, ColumnOrder columns,
                             const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  const Index n = given.rows();
  Factorization<T> factors;
  factors.device = backend.device();
  factors.form = form;
  factors.order = n;
  factors.equilibration = std::move(equilibration);
  factors.columns = std::move(columns);
  const Scaled<T> a{given, factors.equilibration.scaling()};
  const HostProbes<T> probes = random_probes<T>(n, options.seed);
  factors.probes = Probes<T>(backend, probes);
  factors.weights = multiply_probes(steps, a.transpose(), factors.probes);
  const auto norms = column_norms(steps, a, Norm::one);

  factors.lu = core::MatrixBuffer<T>(backend, n, n);
  const Block<T> lu = factors.lu.block();
  Elimination<T> elimination(steps, form, lu);
  steps.copy(a, nullptr, {lu});
  permute_columns(steps, lu, factors.columns, elimination.scratch());
  factors.pivots = elimination.run(options.progress);

  DenseResult& result = factors.result;
  if (form == Form::cholesky && !factors.pivots.are_positive()) {
    result = kNotPositiveDefinite;
    return factors;
  }
  factors.units = factors.equilibration.units();
  factors.norm = matrix_norm(norms);
  if (options.check) result.check = check_factors(steps, factors, probes);
  result.rcond = factors.rcond =
      factors.pivots.has_negligible()
          ? 0
          : reciprocal_condition(factors.norm, estimate_inverse_norm<T>(steps, lu, options.seed));

  // Factors that multiply back to Â prove what their rcond says of it.
  const bool singular =
      result.rcond < core::kUnitRoundoff<T> ||
      (core::may_be_singular<T>(result.rcond, n) &&
       !is_shown_regular<T>(
           steps, a, [&](const std::vector<T>& v) { return solved(steps, factors, v); }));
  if (options.check ? !result.check.passed : singular && factors.pivots.grew()) {
    result.status = Status::check_failed;
  } else if (singular) {
    result.status = Status::singular;
  }
  return factors;
}

template <class T>
Factorization<T> factor_hermitian(Steps<T>& steps, Operand<const T> a,
                                  const DenseOptions& options) {
  Factorization<T> factors;
  factors.device = steps.backend().device();
  factors.result = kNotPositiveDefinite;
  factors.order = a.rows();
  if (std::optional<Equilibration> scaling = equilibrate_hermitian(steps, a.stored)) {
    factors = factor_once(steps, Form::cholesky, a, std::move(*scaling), {}, options);
  }
  if (factors.result.status == Status::not_positive_definite) require_finite(steps, a);
  return factors;
}

template <class T>
void substitute(Steps<T>& steps, const Factorization<T>& factors, Scaled<T> b, Block<T> x) {
  core::Backend& backend = steps.backend();
  const core::Buffer<int> order(backend, factors.pivots.order);
  steps.copy(b, order.data(), {x});
  for (const core::Triangle triangle : {core::Triangle::unit_lower, core::Triangle::upper}) {
    if (x.stride == 1) {
      steps.solve_vector(triangle, core::Operation::none, factors.lu.block(), x.data);
    } else {
      steps.solve_triangular(triangle, core::Operation::none, factors.lu.block(), x);
    }
  }
  if (factors.columns.empty()) return;
  const core::Buffer<int> places(backend, inverse_order(factors.columns));
  const core::MatrixBuffer<T> shuffled(backend, x.rows, x.columns);
  steps.copy({{x}}, nullptr, {shuffled.block()});
  steps.copy({{shuffled.block()}}, places.data(), {x});
}

template <class T>
std::optional<Factorization<T>> factor_rescaled(Steps<T>& steps, Operand<const T> a,
                                                const Factorization<T>& first,
                                                const DenseOptions& options) {
  std::optional<Factorization<T>> last = follow_scalings(steps, a, first, for_second_try(options));
  // The margin keeps the noise of several tries from passing a singular matrix.
  if (!last || last->result.status != Status::ok || is_nearly_singular(*last) ||
      last->rcond <= 4 * first.rcond)
    return std::nullopt;
  if (first.result.status == Status::ok) last->result.rcond = first.result.rcond;
  return last;
}

template <class T>
double factor_bytes(const Steps<T>& steps, Index n) {
  return core::MatrixBuffer<T>::bytes(n, n) +
         Elimination<T>::scratch_bytes(steps, Form::cholesky, n) + vector_bytes(n);
}

template <class T>
Factorization<T> factor(Steps<T>& steps, Operand<const T> a, const DenseOptions& options) {
  if (tries_cholesky(steps, a, options)) {
    Factorization<T> factors = factor_hermitian(steps, a, options);
    if (settles<T>(factors.result, a.rows(), options)) return factors;
  }
  Equilibration equilibration = equilibrate(steps, a);
  require_finite(steps.backend(), a, equilibration);
  Factorization<T> factors =
      eliminate_without_growth(steps, a, std::move(equilibration), {}, options);
  if (factors.result.status == Status::singular ||
      may_gain(factors.units, factors.rcond, a.rows())) {
    try {
      if (auto better = factor_rescaled(steps, a, factors, options)) return std::move(*better);
    } catch (const MemoryError&) {
      factors.shortage = std::current_exception();
    }
  }
  return factors;
}

template <class T>
Factorization<T> factor(Steps<T>& steps, MatrixView<const T> view, const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  core::require_square(backend, view);
  const Index n = view.rows();
  Factorization<T> factors;
  factors.device = backend.device();
  if (n == 0) {
    if (options.check) factors.result.check = kNothingToCheck;
    return factors;
  }
  backend.require_memory(fmt::format("factoring a {} matrix", core::shape_of(view)),
                         GivenMatrix<T>::bytes(backend, view, options) + factor_bytes(steps, n) +
                             (options.check ? core::MatrixBuffer<T>::bytes(n, n) : 0));
  const GivenMatrix<T> given(steps, view, options);
  factors = factor(steps, given.operand(), options);
  if (options.check) {
    factors.matrix = core::MatrixBuffer<T>(backend, n, n);
    steps.copy({given.operand()}, nullptr, {factors.matrix.block()});
  }
  return factors;
}

#define PIVOTRY_INSTANTIATE_TUNABLE(T)                                                          \
  template void substitute(Steps<T>&, const Factorization<T>&, Scaled<T>, Block<T>);            \
  template std::optional<Factorization<T>> factor_rescaled(                                     \
      Steps<T>&, Operand<const T>, const Factorization<T>&, const DenseOptions&);               \
  template Factorization<T> factor_once(Steps<T>&, Form, Operand<const T>, Equilibration,       \
                                        ColumnOrder, const DenseOptions&);                      \
  template Factorization<T> factor_hermitian(Steps<T>&, Operand<const T>, const DenseOptions&); \
  template double factor_bytes(const Steps<T>&, Index);                                         \
  template Factorization<T> factor(Steps<T>&, Operand<const T>, const DenseOptions&);           \
  template Factorization<T> factor(Steps<T>&, MatrixView<const T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE_TUNABLE)

}  // namespace dense

template <Scalar T>
Index LuFactors<T>::order() const {
  return dense::Factorization<T>::of(*this).order;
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
