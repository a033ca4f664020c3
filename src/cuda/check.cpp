#include "cuda/check.hpp"

#include <fmt/format.h>

#include <string>

#include "pivotry/error.hpp"

namespace pivotry::cuda {

void fail(cudaError_t error, std::string_view action) {
  discard(error);  // Or the caller's own next cudaGetLastError() would find it.
  std::string message = fmt::format("{} failed on the GPU: {} ({})", action,
                                    cudaGetErrorString(error), cudaGetErrorName(error));
  if (error == cudaErrorMemoryAllocation) throw MemoryError(message);
  if (error == cudaErrorNoKernelImageForDevice) {
    message += "; rebuild with this GPU in CMAKE_CUDA_ARCHITECTURES";
  }
  throw DeviceError(message);
}

}  // namespace pivotry::cuda
