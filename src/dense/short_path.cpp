#include "dense/short_path.hpp"

#include <cmath>

#include "core/blas_runtime.hpp"
#include "core/parallel.hpp"
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/cpu/kernels.hpp"
#include "dense/determinant.hpp"
#include "dense/factorization.hpp"
#include "dense/hermitian.hpp"

namespace pivotry::dense {
namespace {

template <class T>
std::optional<SplitDeterminant<T>> run(MatrixView<const T> a, Operand<T> b) {
  const auto short_path = cpu::best_kernels<T>().short_path;
  if (short_path == nullptr || a.rows() == 0 || a.rows() > cpu::kMostShortOrder ||
      b.columns() > cpu::kMostShortSides) {
    return std::nullopt;
  }
  const std::optional<cpu::ShortAnswer<T>> answer = short_path(core::operand_of(a), b);
  if (!answer) return std::nullopt;
  const DenseResult result{Status::ok, NAN, check_backward_error<T>(answer->residual, a.rows())};
  return SplitDeterminant<T>{result, answer->mantissa, answer->exponent};
}

}  // namespace

template <class T>
std::optional<DenseResult> try_short_solve(MatrixView<const T> a, MatrixView<T> b) {
  if (b.columns() == 0) return std::nullopt;
  const std::optional<SplitDeterminant<T>> found = run(a, core::operand_of(b));
  return found ? std::optional(found->result) : std::nullopt;
}

template <class T>
std::optional<Determinant<T>> try_short_determinant(MatrixView<const T> a) {
  const std::optional<SplitDeterminant<T>> found = run<T>(a, {});
  return found ? std::optional(in_every_form(*found)) : std::nullopt;
}

template <class T>
bool has_short_cholesky(Index order) {
  return cpu::best_kernels<T>() && order <= cpu::kMostHermitianLeaf;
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

#define PIVOTRY_INSTANTIATE(T)                                                             \
  template bool has_short_cholesky<T>(Index);                                              \
  template void try_short_cholesky(BatchView<const T>, BatchView<T>, std::span<Status>,    \
                                   const DenseOptions&, int);                              \
  template std::optional<DenseResult> try_short_solve(MatrixView<const T>, MatrixView<T>); \
  template std::optional<Determinant<T>> try_short_determinant(MatrixView<const T>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
