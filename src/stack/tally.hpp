// Gathers what is found of each matrix into a stack's result.
#pragma once

#include "pivotry/stack.hpp"

namespace pivotry::stack {

/// Adds a matrix to the end of those flagged.
void flag(Result& result, const Flagged& flagged);

class Tally {
 public:
  /// With `figures`, every item must be added, and otherwise only those that are not ok.
  Tally(Index count, bool figures);

  /// In the order of the stack.
  void add(Index item, const DenseResult& found);

  [[nodiscard]] Result take() { return std::move(result_); }

 private:
  bool figures_;
  bool has_good_item_ = false;
  Result result_;
};

}  // namespace pivotry::stack
