#include "paths/graph/for_each_row.hpp"

#include <omp.h>

#include <atomic>
#include <cmath>

#include "core/parallel.hpp"
#include "pivotry/error.hpp"

namespace pivotry::paths {

Progress part_of(const Progress& progress, double first, double last) {
  if (!progress) return {};
  return [&progress, first, last](double fraction) {
    return progress(std::lerp(first, last, fraction));
  };
}

bool for_each_row(int threads, Index count, const Progress& progress,
                  const std::function<bool(int thread, Index row)>& work) {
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
      const Index row = next++;
      if (row >= count) break;
      if (!work(thread, row)) stopped = true;
      if (thread == 0) report(static_cast<double>(row) / static_cast<double>(count));
    }
  });
  failure.rethrow();
  if (stopped) return false;
  report(1);
  return true;
}

}  // namespace pivotry::paths
