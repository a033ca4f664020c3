// Which process holds what. The processes stand in a grid, row by row, and each position of a block
// of vectors belongs to one cell. The process in cell (r, c) also holds the matrix's entries whose
// row belongs to the grid's row r, and whose column belongs to the grid's column c.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pivotry/pattern.hpp"

namespace pivotry::gf2 {

struct Cell {
  std::uint16_t row = 0;
  std::uint16_t column = 0;
};

struct Grid {
  /// As square as it can be, and otherwise tall: a product gathers down the columns, which costs
  /// less than summing along the rows. Throws UsageError if a Cell cannot number the processes.
  explicit Grid(int processes);

  /// Fills `holders` from the number of entries in each row and each column of a matrix, so that
  /// the cells have equally many positions and about equally many entries.
  void deal(std::span<const std::uint32_t> row_weights,
            std::span<const std::uint32_t> column_weights);

  [[nodiscard]] Cell cell_of(int rank) const {
    return {static_cast<std::uint16_t>(rank / columns), static_cast<std::uint16_t>(rank % columns)};
  }
  [[nodiscard]] int rank_of(Cell cell) const { return cell.row * columns + cell.column; }

  int rows = 1;
  int columns = 1;
  /// For each position, up to the matrix's larger dimension.
  std::vector<Cell> holders;
};

}  // namespace pivotry::gf2
