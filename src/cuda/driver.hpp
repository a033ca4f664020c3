// The driver's own calls, found through the runtime. Linked to libcuda, a program would not start
// on a machine without a GPU.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "cuda/check.hpp"

namespace pivotry::cuda {

/// Null if there is no driver, or it has no such function.
inline void* find_in_driver(const char* name) noexcept {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  discard(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
#else
  discard(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault));
#endif
  return function;
}

/// A pointer to a function of cuda.h, or null. Its signature must not have changed since CUDA 12.0.
#define PIVOTRY_DRIVER_FUNCTION(name) \
  reinterpret_cast<decltype(&::name)>(pivotry::cuda::find_in_driver(#name))

}  // namespace pivotry::cuda
