// Loops that the CPU's threads share.
#pragma once

#include "core/block.hpp"

namespace pivotry::core {

/// Calls body(part) for consecutive parts of [0, count), on all threads if there are enough
/// `entries` to repay waking them.
template <class Body>
void for_each_part(Index count, Index part_size, Index entries, Body body) {
  constexpr Index kWorthThreads = Index{1} << 15;
  const auto run = [&](Index first) { body(Range{first, count}.head(part_size)); };
  if (entries < kWorthThreads) {
    // OpenMP's own `if` would still make a team of one, which takes 0.5 µs.
    for (Index first = 0; first < count; first += part_size) run(first);
    return;
  }
#pragma omp parallel for schedule(dynamic)
  for (Index first = 0; first < count; first += part_size) run(first);
}

}  // namespace pivotry::core
