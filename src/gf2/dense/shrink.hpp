// Structured Gaussian elimination (LaMacchia and Odlyzko, CRYPTO 1990), which shrinks a sparse
// matrix to a dense core without ever filling it in:
//
//   1. A column with one entry is that row's pivot, and both go. It is solved for last.
//   2. The row with the fewest unknown columns gives all but one of them to the core, and is solved
//      for that one. A row that is left with no unknown is an equation of the core.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/pattern.hpp"
#include "gf2/dense/bits.hpp"

namespace pivotry::gf2::dense {

/// Compressed rows that own their lists.
struct RowLists {
  Index columns = 0;
  std::vector<Index> offsets = {0};
  std::vector<std::uint32_t> indices = {};

  /// Copies the lines as rows.
  [[nodiscard]] static RowLists copy_of(const core::Lines& lines);
  /// Each row ascends and repeats nothing. There are none if that takes more than `most` entries.
  [[nodiscard]] static std::optional<RowLists> of(const Operand& a, double most,
                                                  HostBudget& budget);

  [[nodiscard]] Index rows() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] SparsePattern pattern() const { return {rows(), columns, offsets, indices}; }
};

class Shrunk {
 public:
  explicit Shrunk(RowLists a);

  /// The matrix's columns that the core has, and those that no equation binds. Both ascend.
  [[nodiscard]] const std::vector<Index>& core_columns() const { return core_columns_; }
  [[nodiscard]] const std::vector<Index>& loose_columns() const { return loose_columns_; }
  [[nodiscard]] Index core_rows() const { return std::ssize(core_rows_); }

  /// The core, which is a Schur complement, and its right-hand sides for those of the matrix.
  [[nodiscard]] BitMatrix core(int threads, const Progress& progress) const;
  [[nodiscard]] BitMatrix core_sides(BitView b) const;

  /// x has a row for each column, and is zero but for the core's and the loose ones. Fills in the
  /// others for A·x = b, where a `b` without words is zero.
  void substitute(BitMatrix& x, BitView b, int threads, const Progress& progress) const;

 private:
  struct Pivot {
    std::uint32_t row;
    std::uint32_t column;
  };

  void take_light_columns(const core::Lines& by_columns, std::vector<bool>& is_row_taken,
                          std::vector<bool>& is_column_taken);
  void take_light_rows(const core::Lines& by_columns, const std::vector<bool>& is_row_taken,
                       std::vector<bool>& is_column_taken);
  void drop_zero_rows();

  void add_row(Word* sum, Index row, ConstWords x, Index but) const;
  void solve_for(const std::vector<Pivot>& pivots, Words x, ConstWords b) const;
  void find_residuals(Words residuals, Words x, ConstWords b) const;

  RowLists a_;
  // Those of steps 2 and 1, each in the order of solving.
  std::vector<Pivot> early_;
  std::vector<Pivot> late_;
  std::vector<Index> core_rows_;
  std::vector<Index> core_columns_;
  std::vector<Index> loose_columns_;
};

}  // namespace pivotry::gf2::dense
