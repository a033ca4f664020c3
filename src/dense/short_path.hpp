// The CPU's short path for one small matrix in double precision. Each call gives nothing, and
// writes nothing, unless the matrix is ordinary by a wide margin. None finds rcond.
#pragma once

#include <optional>

#include "pivotry/dense.hpp"

namespace pivotry::dense {

template <class T>
[[nodiscard]] std::optional<DenseResult> try_short_solve(MatrixView<const T> a, MatrixView<T> b);

/// As slogdet().
template <class T>
[[nodiscard]] std::optional<Determinant<T>> try_short_determinant(MatrixView<const T> a);

}  // namespace pivotry::dense
