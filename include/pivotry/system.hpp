// What this build can do on this machine.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pivotry {

/// Such as "0.1.0".
[[nodiscard]] std::string_view version();

/// A card's own figures, from which the cost model tells its speed.
struct GpuInfo {
  int index = 0;
  std::string name = {};
  int compute_capability = 0;  ///< 90 for 9.0.
  int multiprocessors = 0;
  double clock_hertz = 0;
  int single_to_double_ratio = 1;  ///< How many times as fast float is as double.
  double memory_bytes_per_second = 0;
  std::size_t memory = 0;  ///< In all, in bytes.
  bool clusters = false;   ///< Whether it has thread block clusters, which the fastest kernels use.
};

struct BlasInfo {
  std::string name;       ///< Such as "OpenBLAS 0.3.21", or "unknown".
  std::string kernel;     ///< The processor that OpenBLAS chose its code for, such as "Haswell".
  std::string threading;  ///< "openmp", "pthreads" or "serial".
  /// The OPENBLAS_CORETYPE that suits this processor, if OpenBLAS did not recognise it and fell
  /// back to SSE3, which is several times slower. Otherwise empty.
  std::string better_kernel;

  /// What to tell the user if there is a better kernel, and otherwise empty.
  [[nodiscard]] std::string warning() const;
};

struct SystemInfo {
  int threads = 0;
  std::size_t available_memory = 0;
  std::string vector_instructions;  ///< The widest that the processor has, such as "AVX2".
  BlasInfo blas;
  std::string cuda_version;  ///< Of the toolkit that built this. Empty in a build without CUDA.
  std::vector<GpuInfo> gpus;
  std::string why_no_gpu;  ///< Empty if there is one.
};

[[nodiscard]] SystemInfo system_info();

/// For the first line of main(). If OpenBLAS has a better kernel and the user chose none, this
/// starts the program again with OPENBLAS_CORETYPE set, since OpenBLAS reads that only as it loads.
void restart_if_blas_is_slow(char** argv);

/// As messages give a size, such as "512 B" or "1.50 GiB".
[[nodiscard]] std::string format_bytes(double bytes);

}  // namespace pivotry
