// The way in to the GPU's screen. Nothing here needs a CUDA header.
#pragma once

#include <vector>

#include "stack/cuda/task.hpp"
#include "stack/items.hpp"

namespace pivotry::stack::gpu {

/// Whether the dense steps suit the task better than a team. Their chain of pivots is shorter,
/// which for one matrix soon repays their launches.
[[nodiscard]] inline bool is_large(const Task& task) {
  const bool is_definite =
      task.goal == Goal::cholesky || (task.goal == Goal::inverse && task.is_by_triangle);
  if (task.count > 1 || is_definite) return task.order > kMostTeamOrder;
  return task.order > 320;
}

/// Whether they then work between the screen's own load and check. Its residual takes a pass over A
/// for each eight columns, which a large matrix cannot afford for many.
[[nodiscard]] inline bool takes_stages(const Task& task) {
  return is_large(task) && task.sides <= 28 && task.goal != Goal::inverse && task.goal != Goal::lu;
}

[[nodiscard]] inline bool can_screen(const Task& task) {
  if (task.order == 0 || (task.goal == Goal::solution && task.sides == 0)) return false;
  return is_large(task) ? takes_stages(task) : task.sides <= 4096;
}

/// Whether the device has the memory for one of the task's matrices, which are in `memory`.
[[nodiscard]] bool has_room(cuda::Backend& backend, const Task& task, Memory memory);

/// Runs a task that has no arrays for its findings, and returns them as list_findings does. It
/// throws MemoryError only before it writes.
[[nodiscard]] std::vector<Finding> screen(cuda::Backend& backend, const Task& task, Memory memory,
                                          std::span<double> rconds, const Progress& progress);

/// Puts a task in device memory, up to kMostTeamOrder, in the caller's stream with all its second
/// tries. With `has_first_pass` its statuses are there already.
void queue(cuda::Backend& backend, Task task, bool has_first_pass);

}  // namespace pivotry::stack::gpu
