// The way in to the GPU's screen. Nothing here needs a CUDA header.
#pragma once

#include <vector>

#include "stack/cuda/task.hpp"
#include "stack/items.hpp"

namespace pivotry::stack::gpu {

/// Whether the screen has kernels for the task. Its residual takes a pass over A for each eight
/// columns, which only the smaller matrices can afford.
[[nodiscard]] inline bool can_screen(const Task& task) {
  if (task.order == 0 || (task.goal == Goal::solution && task.sides == 0)) return false;
  if (task.order <= kMostTeamOrder) return task.sides <= 4096;
  return task.sides <= 28 && task.goal != Goal::inverse && task.goal != Goal::lu;
}

/// Runs a task whose arrays are in `memory`, and which has none for its findings. Returns all of
/// those with `figures`, and otherwise the ones that are not ok. It throws MemoryError only before
/// it writes.
[[nodiscard]] std::vector<Finding> screen(cuda::Backend& backend, const Task& task, Memory memory,
                                          bool figures, const Progress& progress);

}  // namespace pivotry::stack::gpu
