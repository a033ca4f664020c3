// The inverse in place: equilibrate, eliminate, undo the exchanges and the scaling, check.
#include <array>
#include <optional>

#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/eliminate.hpp"
#include "dense/equilibrate.hpp"
#include "dense/inverse_check.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"

namespace pivotry {
namespace dense {
namespace {

// Turns (P·Â)⁻¹ into A⁻¹ = C·(P·Â)⁻¹·P·R.
template <class T>
void restore(Steps<T>& steps, Block<T> inverse, const std::vector<int>& row_order,
             const Equilibration& equilibration, Block<T> scratch, int* overflowed) {
  std::vector<int> column_order(row_order.size());
  for (int i = 0; const int row : row_order) column_order[row] = i++;
  const core::Buffer<int> order(steps.backend(), column_order);
  steps.reorder_columns(inverse, order.data(), equilibration.inverse_scaling(), scratch,
                        overflowed);
}

// `singular` is a claim about A, so it needs evidence too. A huge X proves it if X·A − I is within
// rounding of ‖X‖‖A‖, for X's rows are then nearly null vectors of A. Where X is of no use, as
// after a zero pivot, the evidence is that the pivots did not grow.
template <class T>
Status verdict(const DenseResult& result, const PivotRecord<T>& pivots, bool finite, bool checked) {
  if (result.rcond < core::kUnitRoundoff<T>) {
    const auto n = static_cast<Index>(pivots.values.size());
    const bool proved = checked && finite && result.rcond > 0
                            ? result.check.residual <= rounding_bound<T>(n, result.rcond)
                            : !pivots.grew();
    return proved ? Status::singular : Status::check_failed;
  }
  if (!finite) return Status::out_of_range;
  return !checked || result.check.passed ? Status::ok : Status::check_failed;
}

}  // namespace

template <class T>
DenseResult invert(Steps<T>& steps, MatrixView<T> view, const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  core::require_square(backend, view);
  const Index n = view.rows();
  if (n == 0) return {.check = options.check ? kNothingToCheck : ResidualCheck{}};
  backend.require_memory(fmt::format("inverting a {} matrix", core::shape_of(view)),
                         core::staging_bytes(backend, view) + vector_bytes(n) +
                             Elimination<T>::scratch_bytes(steps, Form::gauss_jordan, n));

  const core::Staged<T> staged(backend, view);
  const Operand<T> a = staged.operand();
  const Block<T> work = a.stored;
  Elimination<T> elimination(steps, Form::gauss_jordan, work);
  const core::Buffer<int> overflowed(backend, std::array{0});

  const Equilibration equilibration = equilibrate<T>(steps, a);
  const Scaled<T> equilibrated{a, equilibration.scaling()};
  std::optional<InverseCheck<T>> check;
  if (options.check) check.emplace(steps, equilibrated, options.seed);
  const auto norms = column_norms(steps, equilibrated, Norm::one);
  require_finite<T>(backend, a, equilibration);

  // Inverting the transpose instead would pivot on columns, and keep the other residual small.
  if (a.transposed) {
    steps.transpose(work, equilibration.scaling());
  } else {
    steps.copy(equilibrated, nullptr, a);
  }
  const PivotRecord<T> pivots = elimination.run(options.progress);
  const auto inverse_norms = column_norms(steps, Scaled<T>{{work}}, Norm::one);
  restore(steps, work, pivots.order, equilibration, elimination.scratch(), overflowed.data());
  if (a.transposed) steps.transpose(work, {});
  if (check) check->multiply({a, equilibration.inverse_scaling().undo()});

  DenseResult result;
  result.rcond = pivots.has_negligible()
                     ? 0
                     : reciprocal_condition(matrix_norm(norms), matrix_norm(inverse_norms));
  if (check) result.check = check->verdict(result.rcond);
  const bool finite = overflowed.to_host().front() == 0;
  result.status = verdict(result, pivots, finite, options.check);
  staged.write_back();
  return result;
}

#define PIVOTRY_INSTANTIATE_TUNABLE(T) \
  template DenseResult invert(Steps<T>&, MatrixView<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE_TUNABLE)

}  // namespace dense

template <Scalar T>
DenseResult invert(Context& context, MatrixView<T> a, const DenseOptions& options) {
  return dense::run_job<T>(
      context, {}, [&](dense::Steps<T>& steps) { return dense::invert(steps, a, options); });
}

#define PIVOTRY_INSTANTIATE(T) \
  template DenseResult invert(Context&, MatrixView<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
