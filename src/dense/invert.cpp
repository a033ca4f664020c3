// The inverse by Gauss-Jordan elimination: equilibrate, eliminate, undo the exchanges and the
// scaling, check. Where that leaves a doubt, the columns of the identity are solved for instead.
#include <array>
#include <optional>
#include <utility>

#include "core/overlap.hpp"
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/inverse_check.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"
#include "dense/rescale.hpp"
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

struct FirstTry {
  DenseResult result;
  Equilibration equilibration;
};

// The two matrices have one layout, and may be the same. The check is on the side of the options,
// although row exchanges promise only the left.
template <class T>
FirstTry gauss_jordan(Steps<T>& steps, Operand<const T> a, Operand<T> x,
                      const DenseOptions& options, const ColumnOrder& columns = {}) {
  core::Backend& backend = steps.backend();
  const Block<T> work = x.stored;
  Elimination<T> elimination(steps, Form::gauss_jordan, work);
  const core::Buffer<int> overflowed(backend, std::array{0});
  const auto sided = [&](Scaled<T> m) {
    return options.side == InverseSide::left ? m : m.transpose();
  };

  Equilibration equilibration = equilibrate<T>(steps, a);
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
  const PivotRecord<T> pivots = elimination.run(options.progress);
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
  return {result, std::move(equilibration)};
}

// With no second try to fall back on, a shuffle forestalls growth, and column exchanges keep the
// right residual small.
template <class T>
DenseResult invert_once(Steps<T>& steps, Operand<const T> a, Operand<T> x, DenseOptions options) {
  if (std::exchange(options.side, InverseSide::left) == InverseSide::right) {
    a = a.transpose();
    x = x.transpose();
  }
  const ColumnOrder columns = options.check ? random_order(a.rows(), 0) : ColumnOrder{};
  return gauss_jordan(steps, a, x, options, columns).result;
}

// Whether each entry of X·v, for a v of like entries in the caller's units, is as accurate as
// rounding A would leave it. Its error is about X·(A·X·v − v), against u·|X|·|A|·|X|·|v|.
template <class T>
bool is_accurate_as_given(Steps<T>& steps, Operand<const T> given, Operand<const T> inverse,
                          const Equilibration& equilibration, std::uint64_t seed) {
  const Scaled<T> a{given, equilibration.scaling()};
  const Scaled<T> x{inverse, equilibration.inverse_scaling().undo()};
  const Index n = given.rows();
  const std::vector<int> rows = equilibration.rows.to_host();
  const HostProbes<T> probes = random_probes<T>(n, seed);
  const int top_row = std::ranges::max(rows);
  std::vector<T> v(n);
  for (Index i = 0; i < n; ++i)
    v[i] = static_cast<T>(core::times_power_of_two(probes[i], rows[i] - top_row));

  const Product<T> y = multiply(steps, x, v);
  std::vector<T> residual = multiply(steps, a, y.values).values;
  for (Index i = 0; i < n; ++i) residual[i] -= v[i];
  const std::vector<T> errors = multiply(steps, x, residual).values;
  const std::vector<double> sizes = multiply_sizes(steps, x, multiply_sizes(steps, a, y.sizes));

  const double rounding = (8 + std::sqrt(n)) * core::kUnitRoundoff<T>;
  return std::ranges::equal(
      errors, sizes, [&](T error, double size) { return std::abs(error) <= rounding * size; });
}

// Whether the matrix's units may have cost digits, or be all that makes it look singular.
template <class T>
bool has_doubtful_units(Steps<T>& steps, Operand<const T> a, Operand<const T> x,
                        const FirstTry& first, const DenseOptions& options) {
  const core::Units units = first.equilibration.units();
  const bool is_ok = first.result.status == Status::ok;
  if (is_ok && !options.check) return false;
  if (is_ok && units.are_alike() && !may_gain(units, first.result.rcond, a.rows())) return false;
  if (first.result.rcond == 0 || (!units.are_alike() && (!is_ok || units.are_extreme<T>())))
    return true;
  return rescale_by_inverse(steps, a, x, first.equilibration) ||
         (is_ok && !units.are_alike() &&
          !is_accurate_as_given(steps, a, x, first.equilibration, options.seed));
}

// Row exchanges keep A·X − I as small as substitution would, unless several of A's singular values
// are small. Substitution leaves about u / (4·rcond).
template <class T>
bool misses_its_side(const DenseResult& result, Index n, const DenseOptions& options) {
  const double usual = core::kUnitRoundoff<T> * (4 / result.rcond + static_cast<double>(n));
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
  refines = refines || !factors.units.are_alike() || factors.result.status == Status::check_failed;
  DenseResult result = solve(steps, factors, refines ? std::optional(a) : std::nullopt, x, options);
  if (first.status == Status::ok && result.status == Status::ok) result.rcond = first.rcond;
  return result;
}

template <class T>
DenseResult invert_and_try_again(Steps<T>& steps, Operand<const T> a, Operand<T> x,
                                 const DenseOptions& options) {
  const FirstTry first = gauss_jordan(steps, a, x, options);
  const bool failed = first.result.status == Status::check_failed;
  const bool is_doubtful = has_doubtful_units<T>(steps, a, x, first, options);
  if (!failed && !is_doubtful && !misses_its_side<T>(first.result, a.rows(), options))
    return first.result;
  const DenseOptions again = for_second_try(options);
  const bool refines = !first.equilibration.units().are_alike();
  try {
    return solve_for_identity(steps, a, x, first.result, refines, again).value_or(first.result);
  } catch (const MemoryError&) {
    DenseResult result = first.result;
    if (is_doubtful && result.status == Status::ok) {
      result.status = Status::check_failed;
      result.check.passed = false;
    } else if (failed || options.side == InverseSide::right) {
      result = invert_once(steps, a, x, again);
    }
    return result;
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
bool is_full(Steps<T>& steps, Operand<const T> a) {
  constexpr double kLeastMean = 1.0 / 32;
  const Equilibration equilibration = equilibrate(steps, a);
  const auto has_full_columns = [&](Scaled<T> m) {
    return std::ranges::min(column_norms(steps, m, Norm::one).to_host()) >=
           kLeastMean * static_cast<double>(a.rows());
  };
  const Scaled<T> scaled{a, equilibration.scaling()};
  return equilibration.units().are_alike() && has_full_columns(scaled) &&
         has_full_columns(scaled.transpose());
}

// Whether to copy a matrix that its inverse will replace. A very large one may have been given in
// place for want of memory, and if it is full a shuffle serves instead.
template <class T>
bool deserves_copy(Steps<T>& steps, Operand<const T> a, double other_bytes) {
  constexpr double kModestBytes = 1 << 30;
  const double bytes = core::MatrixBuffer<T>::bytes(a.rows(), a.rows());
  if (bytes > kModestBytes && is_full(steps, a)) return false;
  try {
    steps.backend().require_memory("a copy", bytes + other_bytes);
    return true;
  } catch (const MemoryError&) {
    return false;
  }
}

}  // namespace

template <class T>
DenseResult invert(Steps<T>& steps, MatrixView<const T> a, MatrixView<T> x,
                   const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  core::require_square(backend, a);
  require_place_for_inverse(backend, a, x);
  const Index n = a.rows();
  if (n == 0) return {.check = options.check ? kNothingToCheck : ResidualCheck{}};
  const double scratch_bytes =
      vector_bytes(n) + Elimination<T>::scratch_bytes(steps, Form::gauss_jordan, n);
  backend.require_memory(fmt::format("inverting a {} matrix", core::shape_of(a)),
                         core::staging_bytes(backend, x) + scratch_bytes);

  const core::Staged<T> staged(backend, x, core::Contents::discarded);
  const Operand<T> inverse = staged.operand();
  Operand<const T> given = core::operand_of(a);
  if (a.memory() != backend.memory()) {
    core::transfer(backend, given.stored, inverse.stored);
    given = inverse;
  }
  // A second try needs A beside its inverse.
  core::MatrixBuffer<T> copy;
  if (given.stored.data == inverse.stored.data && options.check &&
      deserves_copy(steps, given, scratch_bytes)) {
    copy = {backend, n, n};
    steps.copy({{given.stored}}, nullptr, {copy.block()});
    given.stored = copy.block();
  }
  const bool tries_again = given.stored.data != inverse.stored.data &&
                           (options.check || options.side == InverseSide::left);
  const DenseResult result = tries_again ? invert_and_try_again(steps, given, inverse, options)
                                         : invert_once(steps, given, inverse, options);
  staged.write_back();
  return result;
}

#define PIVOTRY_INSTANTIATE_TUNABLE(T) \
  template DenseResult invert(Steps<T>&, MatrixView<const T>, MatrixView<T>, const DenseOptions&);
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
