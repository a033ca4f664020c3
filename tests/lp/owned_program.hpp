// A linear program that owns its numbers, and the ways of handing its matrix to the library.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "pivotry/lp.hpp"

namespace pivotry::test {

using lp::kInfinity;
using Numbers = std::vector<double>;

struct Bounds {
  double lower = -kInfinity;
  double upper = kInfinity;
};

struct Program {
  /// With no rows yet, and x ≥ 0.
  [[nodiscard]] static Program minimizing(Numbers costs);
  [[nodiscard]] static Program maximizing(Numbers costs);

  Program& add_row(const Numbers& coefficients, Bounds bounds);
  Program& bound_row(Index row, Bounds bounds);
  Program& bound_column(Index column, Bounds bounds);

  [[nodiscard]] Index rows() const { return std::ssize(row_lower); }
  [[nodiscard]] Index columns() const { return std::ssize(costs); }
  double& operator()(Index row, Index column) { return entries[row * columns() + column]; }
  double operator()(Index row, Index column) const { return entries[row * columns() + column]; }

  /// A·x, Aᵀ·y, and c·x + constant.
  [[nodiscard]] Numbers activities(const Numbers& x) const;
  [[nodiscard]] Numbers prices(const Numbers& y) const;
  [[nodiscard]] double objective(const Numbers& x) const;

  /// It borrows from this.
  [[nodiscard]] lp::Model model() const;

  Numbers entries;  ///< Row by row.
  Numbers costs;
  Numbers row_lower;
  Numbers row_upper;
  Numbers column_lower;
  Numbers column_upper;
  lp::Sense sense = lp::Sense::minimize;
  double constant = 0;
};

/// The gaps of a strided matrix hold NaN. A sparse one is unsorted, and has repeats that cancel.
enum class Storage : std::uint8_t {
  dense_rows,
  dense_columns,
  strided_rows,
  strided_columns,
  sparse_rows,
  sparse_columns
};
inline constexpr std::array kStorages = {Storage::dense_rows,   Storage::dense_columns,
                                         Storage::strided_rows, Storage::strided_columns,
                                         Storage::sparse_rows,  Storage::sparse_columns};

std::string_view to_string(Storage storage);

/// A program's model, with a copy of the matrix. It borrows the other lists.
class Stored {
 public:
  Stored(const Program& program, Storage storage);
  Stored(const Stored&) = delete;
  Stored& operator=(const Stored&) = delete;

  [[nodiscard]] const lp::Model& model() const { return model_; }
  [[nodiscard]] const Numbers& values() const { return values_; }

 private:
  void store_dense(const Program& program, Layout layout, Index gap);
  void store_sparse(const Program& program, Layout layout);

  lp::Model model_;
  Numbers values_;
  std::vector<Index> offsets_ = {0};
  std::vector<std::uint32_t> indices_;
};

}  // namespace pivotry::test
