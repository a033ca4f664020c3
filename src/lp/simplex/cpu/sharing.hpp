// How the threads share a pass. Each keeps the same share from pass to pass, so that it stays
// cached.
#pragma once

#include <omp.h>

#include <algorithm>

#include "core/block.hpp"

namespace pivotry::lp::cpu {

using core::Range;

/// Calls body(share) for each thread's share of [0, count), if `entries` repay the threads.
template <class Body>
void share_out(Index count, Index entries, Body body) {
  constexpr Index kEntriesPerThread = Index{1} << 15;
  if (entries < 2 * kEntriesPerThread || omp_get_max_threads() == 1) {
    body(Range{0, count});
    return;
  }
#pragma omp parallel
  {
    const Index threads = std::min<Index>(omp_get_num_threads(), entries / kEntriesPerThread);
    const Index thread = omp_get_thread_num();
    if (thread < threads) body(Range{count * thread / threads, count * (thread + 1) / threads});
  }
}

/// The same in parts, from the first or from the last. A share that is too large for the cache is
/// best swept to and fro, since each sweep then starts with what the last one left there.
template <class Body>
void sweep(Index count, Index entries, bool backward, Body body) {
  constexpr Index kPart = 64;
  share_out(count, entries, [&](Range share) {
    const Index parts = core::divide_up(share.size(), kPart);
    for (Index step = 0; step < parts; ++step) {
      const Index part = backward ? parts - 1 - step : step;
      body(Range{share.first + part * kPart, share.last}.head(kPart));
    }
  });
}

}  // namespace pivotry::lp::cpu
