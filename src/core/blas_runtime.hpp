// Which BLAS the process loaded, whether it runs as fast as it should, and which threads may call
// it.
#pragma once

#include <mutex>
#include <string>

namespace pivotry::core {

struct BlasInfo {
  std::string name;       ///< Such as "OpenBLAS 0.3.21", or "unknown".
  std::string kernel;     ///< The processor that OpenBLAS chose its code for, such as "Haswell".
  std::string threading;  ///< "openmp", "pthreads" or "serial".
  /// The OPENBLAS_CORETYPE that suits this processor, if OpenBLAS did not recognise it and fell
  /// back to SSE3, which is several times slower. Otherwise empty.
  std::string better_kernel;
};

[[nodiscard]] BlasInfo blas_info();

/// For the first line of main(). If there is a better kernel and the user chose none, this starts
/// the program again with OPENBLAS_CORETYPE set, since OpenBLAS reads that only as it loads.
void restart_if_blas_is_slow(char** argv);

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
