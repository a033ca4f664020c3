// The shape of a grid of processes, and the balance of its blocks.
#include "pivotry/grid.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "gf2/matrices.hpp"

namespace pivotry::test {
namespace {

TEST(Grid, IsAsSquareAsItCanBeAndOtherwiseTall) {
  for (const auto& [processes, rows] :
       {std::pair{1, 1}, {3, 3}, {4, 2}, {8, 4}, {12, 4}, {64, 8}}) {
    const gf2::Grid grid(processes);
    EXPECT_EQ(grid.rows, rows);
    EXPECT_EQ(grid.rows * grid.columns, processes);
  }
}

TEST(Grid, GivesEachCellItsShareOfASkewedMatrix) {
  const BitMatrix a = sieve_matrix(20'000, 60, 1);
  const Lists rows = rows_of(a.pattern());
  std::vector<std::uint32_t> row_weights;
  std::vector<std::uint32_t> column_weights(a.columns);
  for (const auto& row : rows) {
    row_weights.push_back(static_cast<std::uint32_t>(row.size()));
    for (const std::uint32_t column : row) ++column_weights[column];
  }
  for (const int processes : {2, 6, 16}) {
    gf2::Grid grid(processes);
    grid.deal(row_weights, column_weights);
    std::vector<double> positions(processes);
    std::vector<double> entries(processes);
    for (const gf2::Cell holder : grid.holders) ++positions[grid.rank_of(holder)];
    for (Index row = 0; row < a.rows; ++row) {
      for (const std::uint32_t column : rows[row]) {
        ++entries[grid.rank_of({grid.holders[row].row, grid.holders[column].column})];
      }
    }
    const double share = static_cast<double>(a.indices.size()) / processes;
    EXPECT_THAT(entries, testing::Each(testing::DoubleNear(share, 0.03 * share)));
    EXPECT_LE(std::ranges::max(positions) - std::ranges::min(positions), 1);
  }
}

}  // namespace
}  // namespace pivotry::test
