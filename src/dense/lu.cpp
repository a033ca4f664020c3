// P·A = L·U for the caller, in LAPACK's form. That has no place for an order of the columns, so
// pivots that grow are cured by other weights for the rows, or else fail the check.
#include <algorithm>

#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/factorization.hpp"
#include "dense/factors.hpp"
#include "dense/hermitian.hpp"
#include "dense/job.hpp"
#include "dense/rescale.hpp"

namespace pivotry::dense {
namespace {

template <class T>
Equilibration with_rows(Steps<T>& steps, Operand<const T> a, const std::vector<int>& exponents) {
  Exponents rows(steps.backend(), exponents);
  Exponents columns = balance_rows(steps, Scaled<T>{a, {rows.data()}}.transpose());
  return {std::move(rows), std::move(columns)};
}

// Rows in like units are scaled alike, so that the pivots are LAPACK's.
template <class T>
Equilibration scaling_for(Steps<T>& steps, Operand<const T> a) {
  Equilibration scaling = equilibrate(steps, a);
  require_finite(steps.backend(), a, scaling);
  const core::Span rows = scaling.units().rows;
  if (!core::Units{rows, {}}.are_alike()) return scaling;
  return with_rows(steps, a, std::vector<int>(a.rows(), rows.least));
}

// Growth needs a rare sequence of pivots, which weights of 1 to 8 on the rows mostly break.
template <class T>
Factorization<T> factor_by_rows(Steps<T>& steps, Operand<const T> a, const DenseOptions& options) {
  constexpr int kWeightings = 3;
  constexpr int kWeights = 4;
  Factorization<T> factors = factor_once(steps, Form::lu, a, scaling_for(steps, a), {}, options);
  const std::vector<int> balanced = factors.equilibration.rows.to_host();
  for (int weighting = 0; weighting < kWeightings && factors.suffered_growth(); ++weighting) {
    std::vector<int> rows = random_order(a.rows(), weighting);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = balanced[i] - rows[i] % kWeights;
    factors.lu = {};
    factors =
        factor_once(steps, Form::lu, a, with_rows(steps, a, rows), {}, for_second_try(options));
  }
  return factors;
}

// In unlike units the scaling decides the pivots, so better ones are tried: that of the other
// calls' second try, and the diagonal's, which suits D·C·D.
template <class T>
void try_other_units(Steps<T>& steps, Operand<const T> a, Factorization<T>& factors,
                     const DenseOptions& options) {
  const auto is_in_doubt = [&] {
    return may_gain(factors.units, factors.rcond, a.rows()) ||
           factors.result.status == Status::singular;
  };
  const auto keep_if_better = [&](Equilibration scaling) {
    Factorization<T> other = factor_once(steps, Form::lu, a, std::move(scaling), {}, options);
    if (other.result.status == Status::ok && !other.suffered_growth() &&
        other.rcond > 4 * std::max(factors.rcond, core::kUnitRoundoff<T>))
      factors = std::move(other);
  };
  if (factors.units.are_alike() || !is_in_doubt()) return;
  try {
    if (std::optional<Factorization<T>> rescaled = factor_rescaled(steps, a, factors, options)) {
      rescaled->lu = {};
      keep_if_better(std::move(rescaled->equilibration));
    }
    if (!is_in_doubt()) return;
    if (std::optional<Equilibration> scaling = equilibrate_hermitian(steps, a.stored))
      keep_if_better(std::move(*scaling));
  } catch (const MemoryError&) {  // NOLINT(bugprone-empty-catch)
    // The first factors passed their check.
  }
}

// Returns whether they are in range.
template <class T>
bool take_factors(Steps<T>& steps, const Factorization<T>& factors, Operand<T> to) {
  const std::vector<int> given = factors.equilibration.rows.to_host();
  std::vector<int> exchanged;
  exchanged.reserve(given.size());
  for (const int row : factors.pivots.order) exchanged.push_back(given[row]);
  const Exponents rows(steps.backend(), exchanged);
  const core::Buffer<int> is_lost(steps.backend(), std::vector<int>(given.size()));
  steps.for_each_entry(TakeLuFactors<T>{factors.lu.block(), rows.data(),
                                        factors.equilibration.columns.data(), is_lost.data()});
  steps.copy({{factors.lu.block()}}, nullptr, to);
  return std::ranges::max(is_lost.to_host()) == 0;
}

template <class T>
DenseResult lu(Steps<T>& steps, MatrixView<const T> a, MatrixView<T> to, std::span<int> exchanges,
               const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  core::require_valid(backend, a, "the matrix");
  core::require_valid(backend, to, "the factors");
  backend.require_memory(fmt::format("factoring a {} matrix", core::shape_of(a)),
                         core::staging_bytes(backend, to) + factor_bytes(steps, a.rows()));
  const core::Staged<T> staged(backend, to, core::Contents::discarded);
  Operand<const T> given = core::operand_of(a);
  if (a.memory() != backend.memory()) {
    core::transfer(backend, given.stored, staged.operand().stored);
    given = staged.operand();
  }
  Factorization<T> factors = factor_by_rows(steps, given, options);
  try_other_units(steps, given, factors, for_second_try(options));
  DenseResult result = factors.result;
  // These factors are then right, but say too little of a matrix that other units show regular.
  if (result.status == Status::singular && !factors.pivots.has_negligible() &&
      !factors.units.are_alike()) {
    const DenseResult second =
        factor(steps, given, without_cholesky(for_second_try(options))).result;
    if (second.status == Status::ok) result = {Status::ok, second.rcond, result.check};
  }
  std::ranges::copy(factors.pivots.exchanges, exchanges.begin());
  if (!take_factors(steps, factors, staged.operand()) && result.status != Status::check_failed)
    result.status = Status::out_of_range;
  staged.write_back();
  return result;
}

}  // namespace

template <class T>
DenseResult lu(Context& context, MatrixView<const T> a, MatrixView<T> factors,
               std::span<int> exchanges, const DenseOptions& options) {
  return run_job<T>(context, {},
                    [&](Steps<T>& steps) { return lu(steps, a, factors, exchanges, options); });
}

#define PIVOTRY_INSTANTIATE(T)                                                          \
  template DenseResult lu(Context&, MatrixView<const T>, MatrixView<T>, std::span<int>, \
                          const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
