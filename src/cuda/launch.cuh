// The one way to launch a kernel.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "cuda/backend.hpp"
#include "cuda/check.hpp"
#include "pivotry/view.hpp"

namespace pivotry::cuda {

/// What a kernel's blocks may assume of each other.
enum class Grouping : std::uint8_t {
  independent,  ///< Nothing: they may run in any order, or one after another.
  one_cluster,  ///< They run at once and reach each other's shared memory.
  cooperative,  ///< They run at once.
};

/// Grids have one dimension, since the other two end at 65,535.
struct Shape {
  Index blocks = 1;
  int threads = 0;
  std::size_t shared_bytes = 0;
  Grouping grouping = Grouping::independent;
};

namespace detail {

inline void check_launch(cudaError_t error, const char* name) {
  if (error != cudaSuccess) fail(error, std::string("launching ") + name);
}

// A launch configuration and the attribute that it points to.
class Configuration {
 public:
  Configuration(const Backend& backend, const char* name, const void* kernel, const Shape& shape) {
    constexpr std::size_t kSharedWithoutAsking = 32 << 10;  // 48 KiB, less room for static arrays.
    if (shape.blocks > std::numeric_limits<int>::max()) {
      check_launch(cudaErrorInvalidConfiguration, name);
    }
    if (shape.shared_bytes > kSharedWithoutAsking) {
      // Always the same figure, since other threads may be launching the same kernel.
      cudaFuncAttributes attributes{};
      check_launch(cudaFuncGetAttributes(&attributes, kernel), name);
      const int most =
          backend.limits().shared_bytes_per_block - static_cast<int>(attributes.sharedSizeBytes);
      if (attributes.maxDynamicSharedSizeBytes < most) {
        check_launch(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most), name);
      }
    }
    config_.gridDim = dim3(static_cast<unsigned>(shape.blocks));
    config_.blockDim = dim3(shape.threads);
    config_.dynamicSmemBytes = shape.shared_bytes;
    config_.stream = backend.stream();
    config_.attrs = &attribute_;
    config_.numAttrs = shape.grouping == Grouping::independent ? 0 : 1;
    if (shape.grouping == Grouping::one_cluster) {
      check_launch(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
                   name);
      attribute_.id = cudaLaunchAttributeClusterDimension;
      attribute_.val.clusterDim = {config_.gridDim.x, 1, 1};
    } else if (shape.grouping == Grouping::cooperative) {
      attribute_.id = cudaLaunchAttributeCooperative;
      attribute_.val.cooperative = 1;
    }
  }
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;
  ~Configuration() = default;

  [[nodiscard]] const cudaLaunchConfig_t* get() const { return &config_; }

 private:
  cudaLaunchConfig_t config_{};
  cudaLaunchAttribute attribute_{};
};

}  // namespace detail

/// Launches on the back end's current stream, and throws DeviceError with the kernel's `name` if
/// the launch is refused. A fault while the kernel runs is thrown by the next wait or copy. No
/// blocks is no work.
template <class... Parameters, class... Arguments>
void launch(Backend& backend, const char* name, void (*kernel)(Parameters...), const Shape& shape,
            const Arguments&... arguments) {
  if (shape.blocks == 0) return;
  const detail::Configuration configuration(backend, name, reinterpret_cast<const void*>(kernel),
                                            shape);
  detail::check_launch(cudaLaunchKernelEx(configuration.get(), kernel, arguments...), name);
}

/// The most blocks of this shape that one cluster can hold. It is 0 where clusters cannot be used:
/// on an older GPU, in code compiled for one, or when a test forces the portable kernels.
template <class... Parameters>
int max_cluster_blocks(const Backend& backend, const char* name, void (*kernel)(Parameters...),
                       int threads, std::size_t shared_bytes) {
  if (!backend.limits().clusters || backend.portable_kernels()) return 0;
  const auto* const entry = reinterpret_cast<const void*>(kernel);
  cudaFuncAttributes attributes{};
  detail::check_launch(cudaFuncGetAttributes(&attributes, entry), name);
  if (attributes.ptxVersion < 90) return 0;
  const detail::Configuration configuration(backend, name, entry,
                                            {1, threads, shared_bytes, Grouping::one_cluster});
  int blocks = 0;
  detail::check_launch(cudaOccupancyMaxPotentialClusterSize(&blocks, entry, configuration.get()),
                       name);
  return blocks;
}

}  // namespace pivotry::cuda
