// Which BLAS the process loaded, and whether it runs as fast as it should.
#pragma once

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

/// Sets the calling thread's number of OpenMP and BLAS threads while it lives.
class ThreadScope {
 public:
  explicit ThreadScope(int threads);
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope();

 private:
  int outer_openmp_threads_;
  int outer_pool_threads_ = 0;  // Of a BLAS with threads of its own; otherwise 0.
};

}  // namespace pivotry::core
