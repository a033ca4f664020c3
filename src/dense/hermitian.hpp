// Hermitian matrices: recognising one, completing one from a triangle, and scaling one.
#pragma once

#include <optional>
#include <vector>

#include "core/matrix_buffer.hpp"
#include "core/staging.hpp"
#include "dense/equilibrate.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

/// Exactly, and with finite entries, for a block in host memory. Most other matrices are told at
/// once.
template <class T>
[[nodiscard]] bool is_hermitian(Block<const T> a);

/// Whether a job should start with Cholesky's method.
template <class T>
[[nodiscard]] bool tries_cholesky(Steps<T>& steps, Operand<const T> a, const DenseOptions& options);

inline constexpr DenseResult kNotPositiveDefinite{Status::not_positive_definite, 0};

/// Whether what Cholesky's method found is final. If not, the job starts again with exchanges, so
/// that a matrix near the edge gets the verdict that any other would.
template <class T>
[[nodiscard]] bool settles(const DenseResult& result, Index n, const DenseOptions& options) {
  if (result.status == Status::not_positive_definite)
    return options.structure == MatrixStructure::positive_definite;
  return result.status == Status::ok && !core::may_be_singular<T>(result.rcond, n);
}

/// The same powers of two for the rows and the columns, which take the diagonal into [1, 4). No
/// other scaling of a positive definite matrix is better by more than a factor of about n. There is
/// none unless the diagonal is positive and finite.
///
/// Van der Sluis, "Condition numbers and equilibration of matrices", 1969.
template <class T>
[[nodiscard]] std::optional<Equilibration> equilibrate_hermitian(Steps<T>& steps, Block<const T> a);

/// Overwrites the factors L and U = D·Lᴴ with the inverse of their product. `scratch` is that of
/// their elimination.
template <class T>
void invert_hermitian_factors(Steps<T>& steps, Block<T> lu, const std::vector<T>& pivots,
                              Block<T> scratch, const Progress& progress);

/// Whether the triangle of a view is the upper one of its stored block.
inline bool is_stored_upper(MatrixTriangle triangle, Layout layout) {
  return (triangle == MatrixTriangle::upper) == (layout == Layout::row_major);
}

/// The matrix of a job in the back end's memory. One that is given by a triangle is a whole copy.
template <class T>
class GivenMatrix {
 public:
  GivenMatrix(Steps<T>& steps, MatrixView<const T> view, const DenseOptions& options);
  [[nodiscard]] static double bytes(const core::Backend& backend, MatrixView<const T> view,
                                    const DenseOptions& options);

  [[nodiscard]] Operand<const T> operand() const { return operand_; }

 private:
  std::optional<core::Staged<const T>> staged_;
  core::MatrixBuffer<T> whole_;
  Operand<const T> operand_;
};

}  // namespace pivotry::dense
