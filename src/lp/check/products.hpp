// The check's own products with the caller's matrix, in high precision.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/operand.hpp"
#include "core/pattern.hpp"
#include "lp/numbers/sum.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp::checking {

/// The rows of A, or its columns. One thread makes each result, in a fixed order.
class MatrixLines {
 public:
  explicit MatrixLines(core::Operand<const double> dense) : dense_(dense) {}
  /// The lines that cross the given ones. Each is sorted, so that its repeats are neighbours.
  MatrixLines(const core::Lines& crossing, std::span<const double> values);

  /// The columns if these are the rows, and the rows if these are the columns.
  [[nodiscard]] MatrixLines crossing() const {
    return sparse_ ? MatrixLines(sparse_->lines(), values_) : MatrixLines(dense_.transpose());
  }

  /// Each line's product with v.
  template <class Real>
  [[nodiscard]] std::vector<Sum<Real>> times(const std::vector<Real>& v) const;
  /// Each line's largest absolute entry, or 1 if it has none but 0.
  [[nodiscard]] std::vector<double> scales() const;

 private:
  core::Operand<const double> dense_;
  std::vector<double> values_;
  std::optional<core::Transposition> sparse_;
};

struct Matrix {
  /// Of a valid model in host memory. It borrows a dense matrix.
  [[nodiscard]] static Matrix of(const Model& model);

  MatrixLines rows;
  MatrixLines columns;
};

}  // namespace pivotry::lp::checking
