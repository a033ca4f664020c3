// The check's own products with the caller's matrix, in extended precision.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "core/operand.hpp"
#include "core/pattern.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp::checking {

/// Its range also means that no sum of products of doubles overflows.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64, "the check needs extended precision");

/// A sum of products, which knows how far to trust itself.
struct Sum {
  Wide value = 0;
  /// The sum of the terms' absolute values.
  Wide size = 0;
  Index terms = 0;

  void add(Wide term) {
    value += term;
    size += term < 0 ? -term : term;
    ++terms;
  }
  /// A bound on the rounding error in `value`.
  [[nodiscard]] Wide error() const {
    return static_cast<Wide>(terms + 1) * (std::numeric_limits<Wide>::epsilon() / 2) * size;
  }
};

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
  [[nodiscard]] std::vector<Sum> times(std::span<const double> v) const;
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
