// Memory that both the host and a kernel can use, for tests that link nothing of the library.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

namespace pivotry::test {

inline void require_success(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

/// Zeroed.
template <class T>
std::unique_ptr<T[], decltype(&cudaFree)> make_managed(std::size_t size) {
  T* data = nullptr;
  require_success(cudaMallocManaged(&data, size * sizeof(T)));
  std::uninitialized_value_construct_n(data, size);
  return {data, cudaFree};
}

inline void finish_kernel() {
  require_success(cudaGetLastError());
  require_success(cudaDeviceSynchronize());
}

}  // namespace pivotry::test
