// The parallel loop over the rows of an answer, on the host, with its progress.
#pragma once

#include <functional>

#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry::paths {

/// Reports to `progress` the part of its range from `first` to `last`. It borrows `progress`.
[[nodiscard]] Progress part_of(const Progress& progress, double first, double last);

/// Calls work(thread, row) for the rows below `count`, on up to `threads` threads. Once a call
/// returns false the later rows may be left out, but no earlier one is. Returns whether none did.
/// Only the calling thread reports progress, and any thread's exception is thrown again in it.
bool for_each_row(int threads, Index count, const Progress& progress,
                  const std::function<bool(int thread, Index row)>& work);

}  // namespace pivotry::paths
