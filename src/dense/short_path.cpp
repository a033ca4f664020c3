#include "dense/short_path.hpp"

#include <cmath>
#include <memory>

#include "core/blas_runtime.hpp"
#include "core/parallel.hpp"
#include "core/scalar_types.hpp"
#include "core/screening.hpp"
#include "core/staging.hpp"
#include "dense/cpu/kernels.hpp"
#include "dense/determinant.hpp"
#include "dense/factorization.hpp"
#include "dense/hermitian.hpp"
#include "dense/rescale.hpp"

namespace pivotry::dense {
namespace {

using cpu::Wanted;

// The short path has one thread, and takes no advantage of a Hermitian matrix.
template <class T>
bool suits(Context& context, Operand<const T> a, Wanted wanted, const DenseOptions& options) {
  constexpr Index kMostWithoutCholesky = 384;
  const Index n = a.rows();
  const std::size_t bytes = (wanted == Wanted::inverse ? 2 : 1) * n * n * sizeof(T);
  const std::size_t most_bytes = context.threads() <= 2 ? 16 << 20 : 9 << 18;
  if (context.device().is_cuda() || n == 0 || n > cpu::kMostShortOrder || bytes > most_bytes ||
      3 * bytes > core::Backend::of(context).allowed_bytes()) {
    return false;
  }
  if (options.structure != MatrixStructure::unknown)
    return options.structure == MatrixStructure::general;
  return n <= kMostWithoutCholesky || !is_hermitian(a.stored);
}

template <class T>
std::unique_ptr<T[]> copy_by_rows(Operand<const T> a) {
  constexpr Index kBand = 8;
  const Index n = a.rows();
  auto entries = std::make_unique_for_overwrite<T[]>(n * n);
  for (Index top = 0; top < n; top += kBand) {
    for (Index j = 0; j < n; ++j) {
      for (Index i = top; i < std::min(top + kBand, n); ++i) entries[i * n + j] = a(i, j);
    }
  }
  return entries;
}

double most_condition(Wanted wanted, Index n) {
  if (wanted == Wanted::solution) return core::most_screened_condition(false);
  const double ordinary = most_ordinary_condition(true, n);
  return wanted == Wanted::inverse ? ordinary
                                   : std::max(ordinary, core::most_screened_condition(true));
}

template <class T>
std::optional<SplitDeterminant<T>> run(Context& context, Wanted wanted, Operand<const T> a,
                                       Operand<T> x, const DenseOptions& options) {
  const auto short_path = cpu::best_kernels<T>().short_path;
  if (short_path == nullptr || !suits(context, a, wanted, options)) return std::nullopt;
  const Index n = a.rows();
  const std::unique_ptr<T[]> copy = a.transposed ? copy_by_rows(a) : nullptr;
  const std::optional<cpu::ShortAnswer<T>> answer =
      short_path({wanted, copy ? Block<const T>{copy.get(), n, n, n} : a.stored, x,
                  most_condition(wanted, n)});
  if (!answer) return std::nullopt;
  const ResidualCheck check = check_backward_error<T>(answer->residual, n);
  return SplitDeterminant<T>{{Status::ok, NAN, options.check ? check : ResidualCheck{}},
                             answer->mantissa,
                             answer->exponent};
}

}  // namespace

template <class T>
std::optional<DenseResult> try_short_solve(Context& context, MatrixView<const T> a, MatrixView<T> b,
                                           const DenseOptions& options) {
  if (b.columns() == 0 || b.columns() > cpu::kMostShortSides) return std::nullopt;
  const auto found =
      run(context, Wanted::solution, core::operand_of(a), core::operand_of(b), options);
  return found ? std::optional(found->result) : std::nullopt;
}

template <class T>
std::optional<Determinant<T>> try_short_determinant(Context& context, MatrixView<const T> a,
                                                    const DenseOptions& options) {
  const auto found = run<T>(context, Wanted::determinant, core::operand_of(a), {}, options);
  return found ? std::optional(in_every_form(*found)) : std::nullopt;
}

// Solving by columns keeps A·X − I small, so the left side takes the transposes.
template <class T>
std::optional<DenseResult> try_short_inverse(Context& context, MatrixView<const T> a,
                                             MatrixView<T> x, const DenseOptions& options,
                                             bool finds_rcond) {
  const Operand<const T> given = core::operand_of(a);
  if (!cpu::best_kernels<T>() || !suits(context, given, Wanted::inverse, options))
    return std::nullopt;
  const std::unique_ptr<T[]> kept =
      finds_rcond && a.data() == x.data() ? copy_by_rows(given) : nullptr;
  const Operand<T> place = core::operand_of(x);
  const auto found =
      options.side == InverseSide::right
          ? run(context, Wanted::inverse, given, place, options)
          : run(context, Wanted::inverse, given.transpose(), place.transpose(), options);
  if (!found) return std::nullopt;
  if (!finds_rcond) return found->result;
  DenseResult result = check_inverse<T>(
      context, kept ? MatrixView<const T>(kept.get(), a.rows(), a.rows()) : a, x, options);
  if (!options.check) result.check = {};
  return result;
}

template <class T>
bool has_short_cholesky(Context& context, Index order) {
  if (!cpu::best_kernels<T>() || !cpu::suits_one_hermitian_leaf<T>(order, context.threads()))
    return false;
  const std::size_t bytes = context.threads() * order * order * sizeof(T);
  return order <= 64 || 3 * bytes <= core::Backend::of(context).allowed_bytes();
}

template <class T>
void try_short_cholesky(BatchView<const T> a, BatchView<T> factors, std::span<Status> status,
                        const DenseOptions& options, int threads) {
  const cpu::ShortCholeskyTask<T> task{a.data(),
                                       factors.data(),
                                       a.rows(),
                                       is_stored_upper(options.triangle, a.layout()),
                                       options.structure != MatrixStructure::positive_definite,
                                       status.data()};
  const auto run_items = [&, kernel = cpu::best_kernels<T>().short_cholesky](Range items) {
    kernel(task, items);
  };
  if (a.count() == 1) return run_items({0, 1});
  const core::ThreadScope scope(threads);
  core::for_each_part(a.count(), core::divide_up(a.count(), threads),
                      a.count() * a.rows() * a.rows(), run_items);
}

#define PIVOTRY_INSTANTIATE(T)                                                                     \
  template bool has_short_cholesky<T>(Context&, Index);                                            \
  template void try_short_cholesky(BatchView<const T>, BatchView<T>, std::span<Status>,            \
                                   const DenseOptions&, int);                                      \
  template std::optional<DenseResult> try_short_solve(Context&, MatrixView<const T>,               \
                                                      MatrixView<T>, const DenseOptions&);         \
  template std::optional<DenseResult> try_short_inverse(Context&, MatrixView<const T>,             \
                                                        MatrixView<T>, const DenseOptions&, bool); \
  template std::optional<Determinant<T>> try_short_determinant(Context&, MatrixView<const T>,      \
                                                               const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
