// The end of a sparse elimination, once what is left has filled in.
#pragma once

#include <span>
#include <vector>

#include "lp/sparse/lu.hpp"

namespace pivotry::lp::sparse {

/// Left-looking elimination with partial pivoting, a column at a time. A column that the earlier
/// ones span gets no pivot, and one with zeros skips those of the earlier ones.
class DenseRemainder {
 public:
  /// `rows` has the name that each row takes in the factors.
  DenseRemainder(std::vector<int> rows, double smallest_pivot);

  /// For the caller to fill in, and then to eliminate under a name.
  std::span<double> blank_column();
  void eliminate(int name, Lu& lu);

 private:
  std::vector<int> names_;
  double smallest_pivot_;
  Index height_;
  Index rank_ = 0;
  /// The rows in the order of their pivots, with the others after them.
  std::vector<int> order_;
  std::vector<double> given_;
  /// The columns that have pivots, with their rows in that order, and then the one being worked on.
  std::vector<double> columns_;
};

}  // namespace pivotry::lp::sparse
