// Finds the GPUs, without starting any of them.
#include <fmt/format.h>

#include "core/dispatch.hpp"
#include "cuda/check.hpp"

namespace pivotry::cuda {
namespace {

std::string format_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace

int device_count() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  discard(error);
  return error == cudaSuccess ? count : 0;
}

std::string why_no_device() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  discard(error);
  if (error == cudaSuccess) return count > 0 ? "" : "no GPU was found";
  if (error != cudaErrorInsufficientDriver) return cudaGetErrorString(error);
  int driver = 0;
  discard(cudaDriverGetVersion(&driver));
  if (driver == 0) return "no NVIDIA driver was found";
  return fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}",
                     format_version(driver), runtime_version());
}

std::string runtime_version() {
  return format_version(CUDART_VERSION);
}

GpuInfo describe_device(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "reading the device's properties");
  const auto attribute = [index](cudaDeviceAttr name) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, name, index), "reading the device's properties");
    return value;
  };
  // Clocks are in kHz and the bus in bits. The memory moves data twice in a cycle.
  const double bus_bytes = attribute(cudaDevAttrGlobalMemoryBusWidth) / 8.0;
  return {.index = index,
          .name = properties.name,
          .compute_capability = properties.major * 10 + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .clock_hertz = 1e3 * attribute(cudaDevAttrClockRate),
          .single_to_double_ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio),
          .memory_bytes_per_second = 2e3 * attribute(cudaDevAttrMemoryClockRate) * bus_bytes,
          .memory = properties.totalGlobalMem,
          .clusters = properties.clusterLaunch != 0};
}

}  // namespace pivotry::cuda
