// How CPU threads share the tasks of a sparse Cholesky factor.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>

#include "lp/barrier/cholesky/view.hpp"

namespace pivotry::lp::barrier::cpu {

/// Returns the count once it is at least this.
inline int await(unsigned* counter, int least) {
  constexpr int kSpins = 2000;
  for (int spins = 0;; spins = std::min(spins + 1, kSpins)) {
    const auto count = static_cast<int>(std::atomic_ref(*counter).load(std::memory_order_acquire));
    if (count >= least) return count;
    // The task that it waits for may be on a thread that has no core.
    if (spins == kSpins) std::this_thread::yield();
  }
}

/// Returns the count before.
inline int count_up(unsigned* counter) {
  return static_cast<int>(std::atomic_ref(*counter).fetch_add(1, std::memory_order_acq_rel));
}

/// Every thread of a team calls it, with the same counter of tickets.
template <class Work>
void take_tasks(const FactorView::Tasks& list, unsigned* tickets, Work work) {
  for (int batch = count_up(tickets); batch < list.batch_count; batch = count_up(tickets)) {
    for (int at = list.batches[batch]; at < list.batches[batch + 1]; ++at) work(list.tasks[at]);
  }
}

/// `tiles` has room for a tile for each thread. The calling thread asks `goes_on` between its
/// tasks, and the factor is left unfinished if that says no.
void factor(const FactorView& view, int threads, double* tiles,
            const std::function<bool()>& goes_on);
void solve(const FactorView& view, int threads, const double* b, double* x);

}  // namespace pivotry::lp::barrier::cpu
