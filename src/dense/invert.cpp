// The inverse by Gauss-Jordan elimination: equilibrate, eliminate, undo the exchanges and the
// scaling, check. A positive definite matrix takes half the work by Cholesky's method. Where either
// leaves a doubt, the columns of the identity are solved for instead.
#include <array>
#include <optional>
#include <utility>

#include "core/for_each_task.hpp"
#include "core/host_memory.hpp"
#include "core/overlap.hpp"
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/hermitian.hpp"
#include "dense/inverse_check.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"
#include "dense/original.hpp"
#include "dense/regularity.hpp"
#include "dense/solution.hpp"

namespace pivotry {
namespace dense {
namespace {

// Turns (P·Â)⁻¹ into A⁻¹ = C·(P·Â)⁻¹·P·R.
template <class T>
void restore(Steps<T>& steps, Block<T> inverse, const std::vector<int>& row_order,
             const Equilibration& equilibration, Block<T> scratch, int* overflowed) {
  const core::Buffer<int> order(steps.backend(), inverse_order(row_order));
  steps.reorder_columns(inverse, order.data(), equilibration.inverse_scaling(), scratch,
                        overflowed);
}

// `singular` is a claim about A, so it needs evidence too. A huge X proves it if X·A − I is within
// rounding of ‖X‖‖A‖, for X's rows are then nearly null vectors of A. Where X is of no use, as
// after a zero pivot, the evidence is that the pivots did not grow.
template <class T>
Status verdict(const DenseResult& result, const PivotRecord<T>& pivots, bool finite, bool checked) {
  const auto n = static_cast<Index>(pivots.values.size());
  const bool is_explained = result.check.residual <= rounding_bound<T>(n, result.rcond);
  if (result.rcond < core::kUnitRoundoff<T>) {
    const bool proved = checked && finite && result.rcond > 0 ? is_explained : !pivots.grew();
    return proved ? Status::singular : Status::check_failed;
  }
  if (!finite) return Status::out_of_range;
  if (!checked || result.check.passed) return Status::ok;
  // Rounding explains such a residual, but it leaves no digit proved.
  return is_explained ? Status::singular : Status::check_failed;
}

// The two matrices have one layout, and may be the same. The check is on the side of the options,
// although row exchanges promise only the left.
template <class T>
Attempt<T> eliminate(Steps<T>& steps, Form form, Operand<const T> a, Operand<T> x,
                     Equilibration equilibration, const DenseOptions& options,
                     const ColumnOrder& columns = {}) {
  core::Backend& backend = steps.backend();
  const Block<T> work = x.stored;
  Elimination<T> elimination(steps, form, work);
  const core::Buffer<int> overflowed(backend, std::array{0});
  const auto sided = [&](Scaled<T> m) {
    return options.side == InverseSide::left ? m : m.transpose();
  };

  const Scaled<T> equilibrated{a, equilibration.scaling()};
  std::optional<InverseCheck<T>> check;
  if (options.check) check.emplace(steps, sided(equilibrated), options.seed);
  const auto norms = column_norms(steps, equilibrated, Norm::one);
  require_finite<T>(backend, a, equilibration);

  if (a.transposed && a.stored.data == work.data) {
    steps.transpose(work, equilibration.scaling());
  } else {
    steps.copy(equilibrated, nullptr, {work});
  }
  permute_columns(steps, work, columns, elimination.scratch());
  const double share = form == Form::cholesky ? 1.0 / 3 : 1;
  const PivotRecord<T> pivots = elimination.run(core::part_of(options.progress, 0, share));
  if (form == Form::cholesky) {
    if (!pivots.are_positive()) return {kNotPositiveDefinite};
    invert_hermitian_factors(steps, work, pivots.values, elimination.scratch(),
                             core::part_of(options.progress, share, 1));
  }
  if (!columns.empty()) {  // (P·Â)⁻¹ = Q·(P·Â·Q)⁻¹.
    steps.transpose(work, {});
    permute_columns(steps, work, inverse_order(columns), elimination.scratch());
    steps.transpose(work, {});
  }
  const auto inverse_norms = column_norms(steps, Scaled<T>{{work}}, Norm::one);
  restore(steps, work, pivots.order, equilibration, elimination.scratch(), overflowed.data());
  if (x.transposed) steps.transpose(work, {});
  if (check) check->multiply(sided({x, equilibration.inverse_scaling().undo()}));

  DenseResult result;
  result.rcond = pivots.has_negligible()
                     ? 0
                     : reciprocal_condition(matrix_norm(norms), matrix_norm(inverse_norms));
  if (check) result.check = check->verdict(result.rcond);
  const bool finite = overflowed.to_host().front() == 0;
  result.status = verdict(result, pivots, finite, options.check);
  return {result, std::move(equilibration), std::move(check)};
}

// By Cholesky's method, if that is tried and settles the job. `a` must not be x.
template <class T>
std::optional<Attempt<T>> try_cholesky(Steps<T>& steps, Operand<const T> a, Operand<T> x,
                                       const DenseOptions& options) {
  if (!tries_cholesky(steps, a, options)) return std::nullopt;
  std::optional<Equilibration> scaling = equilibrate_hermitian(steps, a.stored);
  Attempt<T> attempt = scaling
                           ? eliminate(steps, Form::cholesky, a, x, std::move(*scaling), options)
                           : Attempt<T>{kNotPositiveDefinite};
  if (!settles<T>(attempt.result, a.rows(), options)) return std::nullopt;
  return attempt;
}

// With no second try to fall back on, a shuffle forestalls growth, and column exchanges keep the
// right residual small.
template <class T>
Attempt<T> invert_once(Steps<T>& steps, Operand<const T> a, Operand<T> x,
                       Equilibration equilibration, DenseOptions options) {
  const ColumnOrder columns = options.check ? random_order(a.rows(), 0) : ColumnOrder{};
  if (std::exchange(options.side, InverseSide::left) == InverseSide::left)
    return eliminate(steps, Form::gauss_jordan, a, x, std::move(equilibration), options, columns);
  require_finite(steps.backend(), a, equilibration);
  std::swap(equilibration.rows, equilibration.columns);
  Attempt<T> attempt = eliminate(steps, Form::gauss_jordan, a.transpose(), x.transpose(),
                                 std::move(equilibration), options, columns);
  std::swap(attempt.equilibration.rows, attempt.equilibration.columns);
  return attempt;
}

// The result of an attempt that no second try can follow. In unlike units, even `singular` is not
// proved.
template <class T>
DenseResult as_final(const Attempt<T>& attempt, bool is_doubtful) {
  DenseResult result = attempt.result;
  if (!is_doubtful) return result;
  if (result.status == Status::ok ||
      (result.status == Status::singular && !attempt.equilibration.units().are_alike())) {
    result.status = Status::check_failed;
    result.check.passed = false;
  }
  return result;
}

// The check's random vectors have only about 1/√n of one.
template <class T>
bool may_hide_null_vector(const Attempt<T>& attempt, Index n) {
  return attempt.result.status == Status::ok && core::may_be_singular<T>(attempt.result.rcond, n);
}

// Row exchanges keep A·X − I as small as substitution would, unless several of A's singular values
// are small. Substitution leaves about u / (10·rcond), and a random matrix up to five times that.
template <class T>
bool misses_its_side(const DenseResult& result, Index n, const DenseOptions& options) {
  const double most = std::min(4.0, 0.5 + std::sqrt(n) / 32);
  const double usual = core::kUnitRoundoff<T> * (most / result.rcond + static_cast<double>(n));
  return options.side == InverseSide::right && result.check.residual > usual;
}

// Solves A·X = I, or for the left side its transpose. There is no result if that would say no more
// than the `first`. It throws MemoryError only before it writes.
template <class T>
std::optional<DenseResult> solve_for_identity(Steps<T>& steps, Operand<const T> a, Operand<T> x,
                                              const DenseResult& first, bool refines,
                                              const DenseOptions& options) {
  const Index n = a.rows();
  const bool misses_side = misses_its_side<T>(first, n, options);
  if (options.side == InverseSide::left) {
    a = a.transpose();
    x = x.transpose();
  }
  steps.backend().require_memory("a second try", factor_bytes(steps, n) + Solution<T>::bytes(n, n) +
                                                     core::MatrixBuffer<T>::bytes(n, n));
  const Factorization<T> factors = factor(steps, a, options);
  if (first.status == Status::singular && factors.result.status != Status::ok &&
      (!misses_side || factors.result.rcond == 0))
    return std::nullopt;
  steps.for_each_entry(SetIdentity<T>{x.stored});
  refines = refines || factors.shortage || !factors.units.are_alike() ||
            factors.result.status == Status::check_failed;
  DenseResult result = solve(steps, factors, refines ? std::optional(a) : std::nullopt, x, options);
  if (first.status == Status::ok && result.status == Status::ok) result.rcond = first.rcond;
  return result;
}

template <class T>
DenseResult invert_and_try_again(Steps<T>& steps, Operand<const T> a, Operand<T> x,
                                 const DenseOptions& options) {
  const Original<T> original(steps, a, steps.backend().memory());
  std::optional<Attempt<T>> by_cholesky = try_cholesky(steps, a, x, options);
  Attempt<T> first =
      by_cholesky ? std::move(*by_cholesky)
                  : eliminate(steps, Form::gauss_jordan, a, x, equilibrate(steps, a), options);
  if (first.result.status == Status::not_positive_definite) return first.result;
  if (may_hide_null_vector(first, a.rows())) {
    const Scaled<T> inverse{x, first.equilibration.inverse_scaling().undo()};
    const auto product = [&](const std::vector<T>& v) {
      return multiply(steps, inverse, v).values;
    };
    if (!is_shown_regular<T>(steps, {a, first.equilibration.scaling()}, product)) {
      first.result.status = Status::singular;
      first.result.check.passed = false;
    }
  }
  const bool failed = first.result.status == Status::check_failed;
  const bool is_doubtful = original.doubts(x, first, options);
  // A caller who knows the matrix to be Hermitian gets an inverse that is, as LAPACK's potri gives.
  const bool stays_hermitian =
      by_cholesky && options.structure == MatrixStructure::positive_definite;
  if (!failed && !is_doubtful &&
      (stays_hermitian || !misses_its_side<T>(first.result, a.rows(), options)))
    return first.result;
  const DenseOptions again = without_cholesky(for_second_try(options));
  const bool refines = !first.equilibration.units().are_alike();
  if (first.result.status == Status::ok && !is_doubtful && !refines) {
    // Only its side is amiss, which exchanges of columns mend.
    const Attempt<T> second = invert_once(steps, a, x, equilibrate(steps, a), again);
    if (second.result.status == Status::ok &&
        !misses_its_side<T>(second.result, a.rows(), options) &&
        !original.doubts(x, second, again)) {
      return {Status::ok, first.result.rcond, second.result.check};
    }
  }
  try {
    return solve_for_identity(steps, a, x, first.result, refines, again).value_or(first.result);
  } catch (const MemoryError&) {
    if (!failed && options.side == InverseSide::left) return as_final(first, is_doubtful);
    const Attempt<T> last = invert_once(steps, a, x, std::move(first.equilibration), again);
    return as_final(last, may_hide_null_vector(last, a.rows()) || original.doubts(x, last, again));
  }
}

template <class T>
void require_place_for_inverse(const core::Backend& backend, MatrixView<const T> a,
                               MatrixView<const T> x) {
  core::require_valid(backend, x, "the inverse");
  if (x.rows() != a.rows() || x.columns() != a.rows() || x.layout() != a.layout()) {
    throw UsageError(
        fmt::format("the inverse must be {}, in the matrix's layout", core::shape_of(a)));
  }
  if (x.data() == a.data() && x.stride() == a.stride()) return;
  core::require_disjoint(
      {core::Footprint::of("the matrix", a), core::Footprint::of("the inverse", x)});
}

// Whether A is in like units, and no row or column of Â is mostly zeros or tiny entries, as some
// are in every triangular, banded or sparse matrix.
template <class T>
bool is_full(Steps<T>& steps, Operand<const T> a, const Equilibration& equilibration) {
  constexpr double kLeastMean = 1.0 / 32;
  const auto has_full_columns = [&](Scaled<T> m) {
    return std::ranges::min(column_norms(steps, m, Norm::one).to_host()) >=
           kLeastMean * static_cast<double>(a.rows());
  };
  const Scaled<T> scaled{a, equilibration.scaling()};
  return equilibration.units().are_alike() && has_full_columns(scaled) &&
         has_full_columns(scaled.transpose());
}

template <class T>
double scratch_bytes(const Steps<T>& steps, Index n) {
  return vector_bytes(n) + Elimination<T>::scratch_bytes(steps, Form::gauss_jordan, n);
}

template <class T>
bool has_room_for_copy(const Steps<T>& steps, Index n) {
  try {
    steps.backend().require_memory("a copy",
                                   core::MatrixBuffer<T>::bytes(n, n) + scratch_bytes(steps, n));
    return true;
  } catch (const MemoryError&) {
    return false;
  }
}

// A second try needs A beside its inverse. `a` is in `memory`, and may be x.
template <class T>
DenseResult invert_a_copy(Steps<T>& steps, Operand<const T> a, Memory memory, Operand<T> x,
                          const DenseOptions& options) {
  const core::MatrixBuffer<T> copy(steps.backend(), a.rows(), a.rows());
  if (memory == steps.backend().memory()) {
    steps.copy({{a.stored}}, nullptr, {copy.block()});
  } else {
    core::transfer(steps.backend(), a.stored, copy.block());
  }
  return invert_and_try_again<T>(steps, {copy.block(), a.transposed}, x, options);
}

// The checked inverse of a matrix that is in x. A GPU's may be `on_host` too, where it stays as it
// is. Every route meets the same doubts, and differs only in what can follow them.
template <class T>
DenseResult invert_in_place(Steps<T>& steps, Operand<T> x, std::optional<Operand<const T>> on_host,
                            const DenseOptions& options, const InverseTuning& tuning) {
  core::Backend& backend = steps.backend();
  const Index n = x.rows();
  const double bytes = core::MatrixBuffer<T>::bytes(n, n);
  const bool has_room = has_room_for_copy(steps, n);
  if (has_room && bytes <= tuning.modest_bytes)
    return invert_a_copy<T>(steps, x, backend.memory(), x, options);
  Equilibration equilibration = equilibrate<T>(steps, x);
  std::optional<core::HostCopy<T>> host_copy;
  if (!is_full<T>(steps, x, equilibration)) {
    if (has_room) return invert_a_copy<T>(steps, x, backend.memory(), x, options);
    if (!on_host && backend.memory() != Memory::host && core::host_has_room(bytes))
      on_host = host_copy.emplace(backend, x).operand();
  }

  const Original<T> original = on_host ? Original<T>(steps, *on_host, Memory::host)
                                       : Original<T>(steps, {x, equilibration.scaling()});
  const Attempt<T> attempt = invert_once<T>(steps, x, x, std::move(equilibration), options);
  const bool is_doubtful = may_hide_null_vector(attempt, n) || original.doubts(x, attempt, options);
  if ((is_doubtful || attempt.result.status == Status::check_failed) && on_host && has_room)
    return invert_a_copy(steps, *on_host, Memory::host, x, for_second_try(options));
  return as_final(attempt, is_doubtful);
}

}  // namespace

template <class T>
DenseResult invert(Steps<T>& steps, MatrixView<const T> a, MatrixView<T> x,
                   const DenseOptions& options, const InverseTuning& tuning) {
  core::Backend& backend = steps.backend();
  core::require_square(backend, a);
  require_place_for_inverse(backend, a, x);
  const Index n = a.rows();
  if (n == 0) return {.check = options.check ? kNothingToCheck : ResidualCheck{}};
  const bool is_by_triangle = options.structure == MatrixStructure::positive_definite;
  backend.require_memory(fmt::format("inverting a {} matrix", core::shape_of(a)),
                         core::staging_bytes(backend, x) + scratch_bytes(steps, n) +
                             (is_by_triangle ? GivenMatrix<T>::bytes(backend, a, options) : 0));

  const core::Staged<T> staged(backend, x, core::Contents::discarded);
  const Operand<T> inverse = staged.operand();
  if (is_by_triangle) {
    const GivenMatrix<T> whole(steps, a, options);
    require_finite(steps, whole.operand());
    const DenseResult result = invert_and_try_again(steps, whole.operand(), inverse, options);
    staged.write_back();
    return result;
  }
  Operand<const T> given = core::operand_of(a);
  std::optional<Operand<const T>> on_host;
  if (a.memory() != backend.memory()) {
    core::transfer(backend, given.stored, inverse.stored);
    on_host = std::exchange(given, inverse);
  }
  const bool is_in_place = given.stored.data == inverse.stored.data;
  DenseResult result;
  if (!options.check && (is_in_place || options.side == InverseSide::right)) {
    const std::optional<Attempt<T>> by_cholesky =
        is_in_place ? std::nullopt : try_cholesky(steps, given, inverse, options);
    result = by_cholesky
                 ? by_cholesky->result
                 : invert_once(steps, given, inverse, equilibrate(steps, given), options).result;
  } else if (is_in_place) {
    result = invert_in_place(steps, inverse, on_host, options, tuning);
  } else {
    result = invert_and_try_again(steps, given, inverse, options);
  }
  staged.write_back();
  return result;
}

#define PIVOTRY_INSTANTIATE_TUNABLE(T)                                                            \
  template DenseResult invert(Steps<T>&, MatrixView<const T>, MatrixView<T>, const DenseOptions&, \
                              const InverseTuning&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE_TUNABLE)

}  // namespace dense

template <Scalar T>
DenseResult invert(Context& context, MatrixView<const T> a, MatrixView<T> x,
                   const DenseOptions& options) {
  return dense::run_job<T>(
      context, {}, [&](dense::Steps<T>& steps) { return dense::invert(steps, a, x, options); });
}

template <Scalar T>
DenseResult invert(Context& context, MatrixView<T> a, const DenseOptions& options) {
  return invert<T>(context, a, a, options);
}

#define PIVOTRY_INSTANTIATE(T)                                                                    \
  template DenseResult invert(Context&, MatrixView<const T>, MatrixView<T>, const DenseOptions&); \
  template DenseResult invert(Context&, MatrixView<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
