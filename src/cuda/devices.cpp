// Finds the GPUs without starting any of them, and says whether one can run this build.
#include "cuda/devices.hpp"

#include <fmt/format.h>

#include "core/dispatch.hpp"
#include "cuda/architecture.hpp"
#include "cuda/backend.hpp"
#include "cuda/check.hpp"
#include "cuda/probe.hpp"
#include "pivotry/error.hpp"

namespace pivotry::cuda {
namespace {

std::string format_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int driver_version() {
  int version = 0;
  discard(cudaDriverGetVersion(&version));
  return version;
}

int read_attribute(int index, cudaDeviceAttr name) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, index), "reading the device's properties");
  return value;
}

int compute_capability(int index) {
  return 10 * read_attribute(index, cudaDevAttrComputeCapabilityMajor) +
         read_attribute(index, cudaDevAttrComputeCapabilityMinor);
}

[[noreturn]] void refuse(int index, std::string_view reason) {
  throw DeviceError(fmt::format("cannot use cuda:{} ({}, sm_{}): {}", index,
                                describe_device(index).name, compute_capability(index), reason));
}

// What it means that the probe did not load, or nothing if the build's code is not the cause.
std::string why_no_code(cudaError_t error, int capability) {
  const std::string cure =
      capability < kTuring.card
          ? fmt::format("Pivotry needs sm_{} or later", kTuring.card)
          : fmt::format("rebuild with {} in CMAKE_CUDA_ARCHITECTURES", capability);
  constexpr std::string_view kBuild =
      "this build, for the architectures " PIVOTRY_CUDA_ARCHITECTURES;
  switch (error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return fmt::format("{}, has no code for it; {}", kBuild, cure);
    case cudaErrorUnsupportedPtxVersion:
      return fmt::format(
          "{}, has only PTX for it, of CUDA {}, which a driver for CUDA {} cannot compile; update "
          "the driver, or {}",
          kBuild, runtime_version(), format_version(driver_version()), cure);
    case cudaErrorInvalidPtx:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
      return fmt::format("{}, has only PTX for it, which the driver did not compile ({}); {}",
                         kBuild, cudaGetErrorString(error), cure);
    default:
      return {};
  }
}

// Loads the probe, if this is the first time.
int ptx_version(int index) {
  cudaFuncAttributes attributes{};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, probe_kernel());
  if (error == cudaSuccess) return attributes.ptxVersion;
  discard(error);
  const std::string reason = why_no_code(error, compute_capability(index));
  if (reason.empty()) fail(error, "loading a kernel");
  refuse(index, reason);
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
  const int driver = driver_version();
  if (driver == 0) return "no NVIDIA driver was found";
  constexpr std::string_view kCure =
      CUDART_VERSION / 1000 == 13
          ? "install driver 580 or later, or build Pivotry from source with CUDA 12"
          : "update the driver";
  return fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}; {}",
                     format_version(driver), runtime_version(), kCure);
}

std::string runtime_version() {
  return format_version(CUDART_VERSION);
}

GpuInfo describe_device(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "reading the device's properties");
  const auto attribute = [index](cudaDeviceAttr name) { return read_attribute(index, name); };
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

void require_memory_pools(int index) {
  if (read_attribute(index, cudaDevAttrMemoryPoolsSupported) != 0) return;
  refuse(index,
         "its driver offers no stream-ordered memory pools, which Pivotry allocates from; on a "
         "virtual GPU, ask for unified memory to be enabled, or for the whole card");
}

void require_code(int index) {
  ptx_version(index);
}

Architecture architecture_of(const Backend& backend) {
  if (backend.portable_kernels()) return kTuring;
  const int index = backend.device().index();
  // Every product over GF(2) asks, and a small one takes little longer than the runtime's answer.
  thread_local int known_index = -1;
  thread_local Architecture known{};
  if (index != known_index) known = {.ptx = ptx_version(index), .card = compute_capability(index)};
  known_index = index;
  return known;
}

}  // namespace pivotry::cuda
