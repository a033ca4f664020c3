// A·X = B from LU factors: substitute, refine, and where that fails try better factors.
#include <optional>

#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/careful.hpp"
#include "dense/hermitian.hpp"
#include "dense/job.hpp"
#include "dense/solution.hpp"

namespace pivotry {
namespace dense {
namespace {

template <class T>
void require_right_hand_sides(const core::Backend& backend, Index n, MatrixView<const T> b) {
  core::require_valid(backend, b, "the right-hand side");
  if (b.rows() != n) {
    throw UsageError(
        fmt::format("the matrix has {} rows, but the right-hand side is {}", n, core::shape_of(b)));
  }
}

template <class T>
double solve_bytes(const core::Backend& backend, MatrixView<const T> b) {
  if (b.rows() == 0) return 0;
  return core::staging_bytes(backend, b) + Solution<T>::bytes(b.rows(), b.columns());
}

template <class T>
DenseResult deliver(const Solution<T>& solution, DenseResult result, Operand<T> b) {
  const bool is_ok = result.status == Status::ok;
  if (!solution.deliver(b, is_ok && result.check.passed) && is_ok)
    result.status = Status::out_of_range;
  return result;
}

// The result, if refinement with these factors passes.
template <class T>
std::optional<DenseResult> try_refinement(Steps<T>& steps, const Factorization<T>& factors,
                                          Operand<const T> a, Operand<T> b,
                                          const DenseOptions& options) {
  if (factors.result.status != Status::ok) return std::nullopt;
  Solution<T> solution(steps, factors, b);
  const ResidualCheck check = solution.refine(a, options.progress);
  if (!check.passed) return std::nullopt;
  return deliver(solution, {Status::ok, factors.result.rcond, check}, b);
}

// For what refinement with the first factors did not pass.
template <class T>
std::optional<DenseResult> try_again(Steps<T>& steps, const Factorization<T>& first,
                                     Operand<const T> a, Operand<T> b,
                                     const DenseOptions& options) {
  try {
    if (first.form == Form::cholesky) {
      const DenseOptions again = without_cholesky(for_second_try(options));
      return solve(steps, factor(steps, a, again), std::optional(a), b, again);
    }
    if (const auto better = factor_rescaled(steps, a, first, options)) {
      if (const auto result = try_refinement(steps, *better, a, b, options)) return result;
    }
  } catch (const MemoryError&) {  // NOLINT(bugprone-empty-catch): the host may yet have room.
  }
  try {
    return solve_carefully(steps.backend(), a, b, options.progress);
  } catch (const MemoryError&) {
    return std::nullopt;
  }
}

template <class T>
DenseResult solve_staged(Steps<T>& steps, const Factorization<T>& factors,
                         std::optional<Operand<const T>> a, MatrixView<T> view,
                         const DenseOptions& options) {
  if (factors.result.status == Status::not_positive_definite) return factors.result;
  if (view.rows() == 0 || view.columns() == 0) {
    return {factors.result.status, factors.result.rcond,
            options.check ? kNothingToCheck : ResidualCheck{}};
  }
  const core::Staged<T> staged(steps.backend(), view);
  const DenseResult result = solve(steps, factors, a, staged.operand(), options);
  staged.write_back();
  return result;
}

}  // namespace

template <class T>
DenseResult solve(Steps<T>& steps, const Factorization<T>& factors,
                  std::optional<Operand<const T>> a, Operand<T> b, const DenseOptions& options) {
  DenseResult result = factors.result;
  if (options.check && a && result.status != Status::singular) {
    if (const auto refined = try_refinement(steps, factors, *a, b, options)) return *refined;
    if (const auto second = try_again(steps, factors, *a, b, options)) return *second;
    const bool is_marginal = factors.rcond < core::kRefinementMargin * core::kUnitRoundoff<T>;
    result.status =
        result.status == Status::ok && is_marginal ? Status::singular : Status::check_failed;
  }
  const Solution<T> solution(steps, factors, b);
  // Factors that failed their check keep its figures.
  if (factors.result.status != Status::check_failed)
    result.check = options.check ? solution.check_normwise() : ResidualCheck{};
  if (options.check && !result.check.passed && result.status == Status::ok)
    result.status = Status::check_failed;
  if (result.status == Status::check_failed) result.check.passed = false;
  return deliver(solution, result, b);
}

#define PIVOTRY_INSTANTIATE_TUNABLE(T)                                                            \
  template DenseResult solve(Steps<T>&, const Factorization<T>&, std::optional<Operand<const T>>, \
                             Operand<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE_TUNABLE)

}  // namespace dense

template <Scalar T>
DenseResult solve(Context& context, const LuFactors<T>& factors, MatrixView<T> b,
                  const DenseOptions& options) {
  return dense::run_job<T>(context, {}, [&](dense::Steps<T>& steps) {
    const core::Backend& backend = steps.backend();
    const dense::Factorization<T>& state = dense::Factorization<T>::of(factors);
    if (state.device != backend.device()) {
      throw UsageError(fmt::format("the factors are on {}, but the context is on {}",
                                   to_string(state.device), to_string(backend.device())));
    }
    dense::require_right_hand_sides(backend, state.order, b);
    backend.require_memory(fmt::format("solving for a {} right-hand side", core::shape_of(b)),
                           dense::solve_bytes(backend, b));
    std::optional<core::Operand<const T>> a;
    if (!state.matrix.block().empty()) a = {state.matrix.block()};
    return dense::solve_staged(steps, state, a, b, options);
  });
}

template <Scalar T>
DenseResult solve(Context& context, MatrixView<const T> a, MatrixView<T> b,
                  const DenseOptions& options) {
  return dense::run_job<T>(context, {}, [&](dense::Steps<T>& steps) {
    // Whatever is wrong with the call is found before the long work.
    const core::Backend& backend = steps.backend();
    core::require_square(backend, a);
    dense::require_right_hand_sides(backend, a.rows(), b);
    if (a.rows() == 0) return dense::solve_staged<T>(steps, {}, {}, b, options);
    backend.require_memory(fmt::format("solving a {} system", core::shape_of(a)),
                           dense::GivenMatrix<T>::bytes(backend, a, options) +
                               dense::factor_bytes(steps, a.rows()) +
                               dense::solve_bytes(backend, b));
    const dense::GivenMatrix<T> given(steps, a, options);
    return dense::solve_staged<T>(steps, dense::factor(steps, given.operand(), options),
                                  given.operand(), b, options);
  });
}

#define PIVOTRY_INSTANTIATE(T)                                                                   \
  template DenseResult solve(Context&, const LuFactors<T>&, MatrixView<T>, const DenseOptions&); \
  template DenseResult solve(Context&, MatrixView<const T>, MatrixView<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
