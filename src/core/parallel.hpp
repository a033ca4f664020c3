// Loops that the CPU's threads share.
#pragma once

#include "core/block.hpp"

namespace pivotry::core {

/// Calls body(part) for consecutive parts of [0, count), on all threads if there are enough
/// `entries` to repay waking them.
template <class Body>
void for_each_part(Index count, Index part_size, Index entries, Body body) {
  constexpr Index kWorthThreads = Index{1} << 15;
#pragma omp parallel for schedule(dynamic) if (entries >= kWorthThreads)
  for (Index first = 0; first < count; first += part_size)
    body(Range{first, count}.head(part_size));
}

}  // namespace pivotry::core
