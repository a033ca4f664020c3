// The CPU's short path for one small matrix in double precision. Each call gives nothing, and
// writes nothing, unless the matrix is ordinary by a wide margin. None finds rcond.
#pragma once

#include <optional>
#include <span>

#include "pivotry/batched.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

template <class T>
[[nodiscard]] std::optional<DenseResult> try_short_solve(MatrixView<const T> a, MatrixView<T> b);

/// As slogdet().
template <class T>
[[nodiscard]] std::optional<Determinant<T>> try_short_determinant(MatrixView<const T> a);

/// Whether try_short_cholesky takes that order.
template <class T>
[[nodiscard]] bool has_short_cholesky(Index order);

/// As cholesky() for each matrix of a stack, on the threads. One that is left gets check_failed.
template <class T>
void try_short_cholesky(BatchView<const T> a, BatchView<T> factors, std::span<Status> status,
                        const DenseOptions& options, int threads);

}  // namespace pivotry::dense
