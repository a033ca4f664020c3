// The items of a batch that the full solver takes.
#pragma once

#include <span>

#include "lp/batch/task.hpp"

namespace pivotry::lp::batch {

inline constexpr Index kFewItems = 4;

struct Singles {
  /// In host memory.
  const Task& task;
  /// It stands for the task's matrix, unless it is null.
  const SparseView* sparse;
  /// What the caller calls the task's item 0.
  Index first;
};

/// Each item is solved afresh, on one of the context's threads.
void solve_singly(Context& context, const Singles& singles, std::span<const Index> items,
                  const Progress& progress);

/// All the items, for a shape too large for a tableau. Where they share the matrix, each goes on
/// from its neighbour's basis. Up to kFewItems take turns with the whole context.
void solve_large(Context& context, const Singles& singles, const Progress& progress);

}  // namespace pivotry::lp::batch
