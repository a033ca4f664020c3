// Gathers what is found of each matrix into a stack's result.
#pragma once

#include "pivotry/stack.hpp"

namespace pivotry::stack {

class Tally {
 public:
  Tally(Index count, bool figures);

  /// In the order of the stack. A good item can be left out, unless it has the largest residual.
  void add(Index item, const DenseResult& found);

  /// With figures, where such an item still leaves its rcond.
  [[nodiscard]] std::span<double> rconds() { return result_.rcond; }

  [[nodiscard]] Result take() { return std::move(result_); }

 private:
  bool figures_;
  bool has_good_item_ = false;
  Result result_;
};

}  // namespace pivotry::stack
