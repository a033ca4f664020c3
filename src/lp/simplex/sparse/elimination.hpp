// Sparse Gaussian elimination of any choice of the columns of [A −I].
//
// Suhl and Suhl, "Computing sparse LU factorizations for large-scale linear programming bases",
// 1990.
#pragma once

#include <span>
#include <vector>

#include "lp/model/columns_view.hpp"
#include "lp/simplex/sparse/markowitz.hpp"

namespace pivotry::lp::sparse {

/// Takes the column singletons, then the row singletons, which are most of a basis and cause no
/// fill. Markowitz's method takes the nucleus that is left. It keeps its memory from call to call.
class Elimination {
 public:
  Elimination(const ColumnsView& a, RequireRoom require_room);

  /// Column k of the matrix to eliminate is that of variables[k]. There are as many pivots as it
  /// has independent columns, and every logical has one.
  const Lu& run(std::span<const int> variables, const Pivoting& pivoting);

 private:
  static constexpr int kPivoted = -1;

  void load(std::span<const int> variables);
  void take_column_singletons(double smallest_pivot);
  void take_row_singletons(double smallest_pivot);
  void load_nucleus();

  ColumnsView a_;
  Lu lu_;
  Markowitz nucleus_;
  /// The matrix without the logicals and their rows.
  Lines<Entry> columns_;
  Lines<Entry> rows_;
  /// The entries that each has left, or kPivoted.
  std::vector<int> column_counts_;
  std::vector<int> row_counts_;
  std::vector<int> singletons_;
};

}  // namespace pivotry::lp::sparse
