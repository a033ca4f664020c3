// The CPU's short path for one matrix in double precision. Each call gives nothing, and
// writes nothing, unless the matrix is ordinary by a wide margin.
#pragma once

#include <optional>
#include <span>

#include "pivotry/batched.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

template <class T>
[[nodiscard]] std::optional<DenseResult> try_short_solve(Context& context, MatrixView<const T> a,
                                                         MatrixView<T> b,
                                                         const DenseOptions& options);

/// As invert(). It alone can find rcond.
template <class T>
[[nodiscard]] std::optional<DenseResult> try_short_inverse(Context& context, MatrixView<const T> a,
                                                           MatrixView<T> x,
                                                           const DenseOptions& options,
                                                           bool finds_rcond);

/// As slogdet().
template <class T>
[[nodiscard]] std::optional<Determinant<T>> try_short_determinant(Context& context,
                                                                  MatrixView<const T> a,
                                                                  const DenseOptions& options);

/// Whether try_short_cholesky takes that order.
template <class T>
[[nodiscard]] bool has_short_cholesky(Context& context, Index order);

/// As cholesky() for each matrix of a stack, on the threads. One that is left gets check_failed.
template <class T>
void try_short_cholesky(BatchView<const T> a, BatchView<T> factors, std::span<Status> status,
                        const DenseOptions& options, int threads);

}  // namespace pivotry::dense
