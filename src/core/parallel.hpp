// Loops that the CPU's threads share.
#pragma once

#include <atomic>
#include <exception>

#include "core/block.hpp"

namespace pivotry::core {

/// An exception that leaves an OpenMP region ends the process. This keeps the first one instead.
class FirstFailure {
 public:
  /// Runs `work`, unless some thread's has thrown.
  template <class Work>
  void guard(const Work& work) noexcept {
    try {
      if (!happened()) work();
    } catch (...) {
      if (!happened_.exchange(true)) exception_ = std::current_exception();
    }
  }

  [[nodiscard]] bool happened() const { return happened_.load(std::memory_order_relaxed); }

  /// For after the region.
  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<bool> happened_ = false;
  std::exception_ptr exception_;
};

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
  FirstFailure failure;
#pragma omp parallel for schedule(dynamic)
  for (Index first = 0; first < count; first += part_size) failure.guard([&] { run(first); });
  failure.rethrow();
}

}  // namespace pivotry::core
