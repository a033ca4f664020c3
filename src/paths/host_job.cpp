#include "paths/host_job.hpp"

#include <omp.h>

#include <atomic>
#include <cmath>
#include <exception>

#include "core/host_memory.hpp"

namespace pivotry::paths {

void require_host_memory(const core::Backend& backend, std::string_view what, double bytes) {
  if (backend.memory() == Memory::host) {
    backend.require_memory(what, bytes);
  } else {
    core::require_memory(fmt::format("{} on the host", what), bytes, core::available_host_memory());
  }
}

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
  std::exception_ptr failure;

  report(0);
#pragma omp parallel num_threads(threads)
  try {
    const int thread = omp_get_thread_num();
    while (!stopped) {
      const Index row = next++;
      if (row >= count) break;
      if (!work(thread, row)) stopped = true;
      if (thread == 0) report(static_cast<double>(row) / static_cast<double>(count));
    }
  } catch (...) {
    stopped = true;
#pragma omp critical(pivotry_row_failure)
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
  if (stopped) return false;
  report(1);
  return true;
}

}  // namespace pivotry::paths
