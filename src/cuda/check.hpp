// Turns the CUDA runtime's error codes into exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace pivotry::cuda {

[[noreturn]] void fail(cudaError_t error, std::string_view action);

/// Throws MemoryError or DeviceError unless the call succeeded. `action` reads as the subject of
/// "failed": "copying memory".
inline void check(cudaError_t error, std::string_view action) {
  if (error != cudaSuccess) fail(error, action);
}

/// For clean-up, which cannot throw. An error that broke the device is reported by the next check.
inline void discard(cudaError_t error) noexcept {
  if (error != cudaSuccess) cudaGetLastError();
}

}  // namespace pivotry::cuda
