// Which BLAS the process loaded, whether it runs as fast as it should, and which threads may call
// it.
#pragma once

#include <mutex>
#include <string>

#include "pivotry/system.hpp"

namespace pivotry::core {

[[nodiscard]] BlasInfo blas_info();

/// How many threads should share a BLAS call, each calling it for a part. It is 1 where the BLAS
/// shares the call among OpenMP's threads by itself.
[[nodiscard]] int blas_callers();

/// To be held over a call that the BLAS may share among threads or needs a buffer for. It is empty
/// where such calls can run at once.
[[nodiscard]] std::unique_lock<std::mutex> take_blas_turn();

/// Sets the calling thread's number of OpenMP threads while it lives. An OpenBLAS with a pool of
/// its own is held to one thread meanwhile, since the two pools would spin against each other.
class ThreadScope {
 public:
  explicit ThreadScope(int threads);
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope();

 private:
  int outer_openmp_threads_;
  int outer_is_dynamic_;
};

}  // namespace pivotry::core
