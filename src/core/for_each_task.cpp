#include "core/for_each_task.hpp"

#include <omp.h>

#include <atomic>
#include <cmath>

#include "core/parallel.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {

Progress part_of(const Progress& progress, double first, double last) {
  if (!progress) return {};
  return [&progress, first, last](double fraction) {
    return progress(std::lerp(first, last, fraction));
  };
}

bool for_each_task(int threads, Index count, const Progress& progress,
                   const std::function<bool(int thread, Index task)>& work) {
  const auto report = [&](double fraction) {
    if (progress && !progress(fraction)) throw Cancelled();
  };
  std::atomic<Index> next = 0;
  std::atomic<bool> stopped = false;
  core::FirstFailure failure;

  report(0);
#pragma omp parallel num_threads(threads)
  failure.guard([&] {
    const int thread = omp_get_thread_num();
    while (!stopped && !failure.happened()) {
      const Index task = next++;
      if (task >= count) break;
      if (!work(thread, task)) stopped = true;
      if (thread == 0) report(static_cast<double>(task) / static_cast<double>(count));
    }
  });
  failure.rethrow();
  if (stopped) return false;
  report(1);
  return true;
}

}  // namespace pivotry::core
