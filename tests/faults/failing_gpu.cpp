// Stand-ins for the CUDA runtime. The linker's --wrap sends our calls of f to __wrap_f.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstring>

#include "faults/fault.hpp"
#include "faults/unfit_gpu.hpp"

using pivotry::test::Fault;
using pivotry::test::machine_lacks;
using pivotry::test::strikes;

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming)
extern "C" {

decltype(cudaMallocFromPoolAsync) __real_cudaMallocFromPoolAsync;
cudaError_t __wrap_cudaMallocFromPoolAsync(void** data, size_t bytes, cudaMemPool_t pool,
                                           cudaStream_t stream) {
  if (strikes(Fault::device_memory)) return cudaErrorMemoryAllocation;
  return __real_cudaMallocFromPoolAsync(data, bytes, pool, stream);
}

decltype(cudaMallocHost) __real_cudaMallocHost;
cudaError_t __wrap_cudaMallocHost(void** data, size_t bytes) {
  if (strikes(Fault::device_memory)) return cudaErrorMemoryAllocation;
  return __real_cudaMallocHost(data, bytes);
}

decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                       void** arguments) {
  if (strikes(Fault::launch)) return cudaErrorLaunchOutOfResources;
  return __real_cudaLaunchKernelExC(configuration, kernel, arguments);
}

decltype(cudaMemcpyAsync) __real_cudaMemcpyAsync;
cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  if (strikes(Fault::device_copy)) return cudaErrorInvalidValue;
  return __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

decltype(cudaFuncGetAttributes) __real_cudaFuncGetAttributes;
cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  if (machine_lacks.code != cudaSuccess) return machine_lacks.code;
  return __real_cudaFuncGetAttributes(attributes, kernel);
}

decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr name, int device) {
  const cudaError_t error = __real_cudaDeviceGetAttribute(value, name, device);
  if (name == cudaDevAttrMemoryPoolsSupported && machine_lacks.memory_pools) *value = 0;
  return error;
}

decltype(dlopen) __real_dlopen;
void* __wrap_dlopen(const char* file, int mode) {
  const bool is_missing =
      machine_lacks.cublas && file != nullptr && std::strstr(file, "libcublas") != nullptr;
  return __real_dlopen(is_missing ? "libmissing.so" : file, mode);
}
}
// NOLINTEND(*-reserved-identifier, *-identifier-naming)
