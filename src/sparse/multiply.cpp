// The public products: the views are validated and staged, and multiplied a column at a time.
#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "core/overlap.hpp"
#include "core/staging.hpp"
#include "pivotry/sparse.hpp"
#include "sparse/prepared.hpp"
#include "sparse/product.hpp"

namespace pivotry::sparse {
namespace {

template <class T>
void require_valid_product(const core::Backend& backend, const Prepared<T>& a, bool transposed,
                           MatrixView<const T> x, MatrixView<const T> y) {
  if (backend.device() != a.device()) {
    throw UsageError(fmt::format("a sparse matrix on {} was given to a context on {}",
                                 to_string(a.device()), to_string(backend.device())));
  }
  core::require_valid(backend, x, "x");
  core::require_valid(backend, y, "y");
  const char* const name = transposed ? "the transposed matrix" : "the matrix";
  const Index rows = transposed ? a.columns() : a.rows();
  const Index columns = transposed ? a.rows() : a.columns();
  if (x.rows() != columns) {
    throw UsageError(fmt::format("{} is {} by {}, so x must have {} rows, but it is {}", name, rows,
                                 columns, columns, core::shape_of(x)));
  }
  if (y.rows() != rows || y.columns() != x.columns()) {
    throw UsageError(fmt::format("{} is {} by {} and x is {}, so y must be {} by {}, but it is {}",
                                 name, rows, columns, core::shape_of(x), rows, x.columns(),
                                 core::shape_of(y)));
  }
  core::require_disjoint({core::Footprint::of("x", x), core::Footprint::of("y", y)});
}

// A valid view's stride fits an int.
template <class T>
Column<T> column_of(const core::Operand<T>& matrix, Index column) {
  if (matrix.stored.empty()) return {};
  return {&matrix(0, column),
          static_cast<std::uint32_t>(matrix.transposed ? 1 : matrix.stored.stride)};
}

// The scratch memory belongs to the call, since threads may share the matrix.
template <class T>
void multiply_columns(core::Backend& backend, const Sliced<T>& a, core::Operand<const T> x,
                      core::Operand<T> y) {
  const core::Buffer<T> piece_sums(backend, a.piece_count);
  for (Index column = 0; column < y.columns(); ++column) {
    const Column<const T> from = column_of(x, column);
    const Column<T> to = column_of(y, column);
    core::dispatch(
        backend, [&] { product_on_cpu(a, from, to, piece_sums.data()); },
        [&](auto& gpu) { product_on_cuda(gpu, a, from, to, piece_sums.data()); });
  }
}

template <class T>
void multiply_views(Context& context, const Matrix<T>& matrix, bool transposed,
                    MatrixView<const T> x, MatrixView<T> y) {
  core::Backend& backend = core::Backend::of(context);
  const Prepared<T>& a = Prepared<T>::of(matrix);
  const bool waits = x.memory() == Memory::host || y.memory() == Memory::host;
  const auto job = [&] {
    require_valid_product<T>(backend, a, transposed, x, y);
    if (y.rows() == 0 || y.columns() == 0) return;
    const Sliced<T>& sliced = a.sliced(transposed);
    // A stream that is being captured does not allow asking for the free memory.
    if (waits) {
      backend.require_memory("a sparse product", core::staging_bytes(backend, x) +
                                                     core::staging_bytes<T>(backend, y) +
                                                     core::matrix_bytes<T>(sliced.piece_count, 1));
    }
    const core::Staged<const T> staged_x(backend, x);
    const core::Staged<T> staged_y(backend, y, core::Contents::discarded);
    multiply_columns(backend, sliced, staged_x.operand(), staged_y.operand());
    staged_y.write_back();
  };
  if (waits) {
    backend.run(job);
  } else {
    backend.enqueue(job);
  }
}

}  // namespace

template <Real T>
void multiply(Context& context, const Matrix<T>& a, MatrixView<const std::type_identity_t<T>> x,
              MatrixView<T> y) {
  multiply_views(context, a, false, x, y);
}

template <Real T>
void multiply_transposed(Context& context, const Matrix<T>& a,
                         MatrixView<const std::type_identity_t<T>> x, MatrixView<T> y) {
  multiply_views(context, a, true, x, y);
}

#define PIVOTRY_INSTANTIATE(T)                                                            \
  template void multiply(Context&, const Matrix<T>&, MatrixView<const T>, MatrixView<T>); \
  template void multiply_transposed(Context&, const Matrix<T>&, MatrixView<const T>, MatrixView<T>);
PIVOTRY_INSTANTIATE(float)
PIVOTRY_INSTANTIATE(double)

}  // namespace pivotry::sparse
