// The screen for solves with the caller's factors: when it pays, and its launcher.
#pragma once

#include <algorithm>

#include "core/cost_model.hpp"
#include "stack/cuda/task.hpp"
#include "stack/items.hpp"

namespace pivotry::stack::gpu {

/// Whether screen_by_substitution takes the task, and should beat a dense call for each matrix. A
/// column costs it three or four sweeps of the factors by one warp. The rates are estimates.
[[nodiscard]] inline bool suits_substitution(const Task& task, const cost::Processor& processor) {
  if (task.order == 0 || task.order > kMostTeamOrder || task.sides == 0 || task.sides > 4096)
    return false;
  const double n = task.order;
  const auto count = static_cast<double>(task.count);
  const double rows = 3.5 * n * task.factor_count * (task.is_complex ? 2 : 1);
  const double latency = rows * (6e-8 + 6e-10 * n) * std::max(1.0, task.sides / 8.0);
  const double rate = std::min(processor.single_lanes / 80, processor.double_lanes / 6);
  const double work = count * task.sides * rows * (n / 2 + 16) / rate;
  return std::max(latency, work) < count * (3e-4 + 3e-7 * n);
}

/// W is the host's type of the task's entries in double. It gives no figures.
template <class W>
void screen_by_substitution(cuda::Backend& backend, const Task& task);

}  // namespace pivotry::stack::gpu
