// The end of a sparse elimination, once what is left has filled in.
#pragma once

#include <span>
#include <vector>

#include "core/blas_runtime.hpp"
#include "core/block.hpp"
#include "lp/simplex/sparse/lu.hpp"

namespace pivotry::lp::sparse {

/// Left-looking elimination with partial pivoting, a panel of columns at a time. A column that the
/// earlier ones span gets no pivot.
class DenseRemainder {
 public:
  /// `rows` has the name that each row takes in the factors.
  DenseRemainder(std::vector<int> rows, double smallest_pivot, Lu& lu);

  /// The next column, as zeros for the caller to fill in at once.
  std::span<double> add_column(int name);
  /// Eliminates the columns that are still waiting.
  void finish();

 private:
  void apply_to_panel(core::Range pivots);
  void apply(core::Range pivots, Index end, double* column);
  void pivot(Index waiting);

  /// The products are too short, and too far apart, to repay waking other threads.
  core::ThreadScope one_thread_{1};
  std::vector<int> row_names_;
  double smallest_pivot_;
  Lu& lu_;
  Index height_;
  Index rank_ = 0;
  /// The rows in the order of their pivots, with the others after them.
  std::vector<int> order_;
  /// The columns of L so far, with their rows in that order.
  std::vector<double> lower_;
  /// The columns that wait.
  std::vector<int> panel_names_;
  std::vector<double> panel_;
};

}  // namespace pivotry::lp::sparse
