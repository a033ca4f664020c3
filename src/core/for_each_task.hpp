// The parallel loop over independent tasks, on the host, with its progress.
#pragma once

#include <functional>

#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry::core {

/// Reports to `progress` the part of its range from `first` to `last`. It borrows `progress`.
[[nodiscard]] Progress part_of(const Progress& progress, double first, double last);

/// Calls work(thread, task) for the tasks below `count`, on up to `threads` threads. Once a call
/// returns false the later tasks may be left out, but no earlier one is. Returns whether none did.
/// Only the calling thread reports progress, and any thread's exception is thrown again in it.
bool for_each_task(int threads, Index count, const Progress& progress,
                   const std::function<bool(int thread, Index task)>& work);

}  // namespace pivotry::core
