// What this build can do on this machine.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/blas_runtime.hpp"

namespace pivotry::core {

struct GpuInfo {
  int index = 0;
  std::string name;
  int compute_capability = 0;  ///< 90 for 9.0.
  int multiprocessors = 0;
  std::size_t memory = 0;  ///< In all, in bytes.
  bool clusters = false;   ///< Whether it has thread block clusters, which the fastest kernels use.
};

struct SystemInfo {
  std::string version;
  int threads = 0;
  std::size_t available_memory = 0;
  std::string vector_instructions;  ///< The widest that the processor has, such as "AVX2".
  BlasInfo blas;
  std::string cuda_version;  ///< Of the toolkit that built this. Empty in a build without CUDA.
  std::vector<GpuInfo> gpus;
  std::string why_no_gpu;  ///< Empty if there is one.
};

[[nodiscard]] SystemInfo system_info();

}  // namespace pivotry::core
