// The one place that knows whether CUDA was built. Nothing here needs a CUDA header.
#pragma once

#include <memory>
#include <string>

#include "config/build.hpp"
#include "core/backend.hpp"
#include "pivotry/system.hpp"

namespace pivotry::cuda {

// Defined only in a build with CUDA, so name them only under `if constexpr (kCudaBuilt)`.
class Backend;
int device_count();
std::string why_no_device();
std::string runtime_version();
GpuInfo describe_device(int index);
void synchronize(int index) noexcept;
std::shared_ptr<core::Backend> make_backend(int index, const ContextOptions& options);
Backend& as_cuda(core::Backend& backend);

}  // namespace pivotry::cuda

namespace pivotry::core {

inline constexpr bool kCudaBuilt = PIVOTRY_WITH_CUDA;

/// Why cuda_device_count() is 0, or empty if it is not.
inline std::string why_no_gpu() {
  if constexpr (kCudaBuilt) {
    return cuda::why_no_device();
  } else {
    return "this build of Pivotry has no CUDA support";
  }
}

/// Returns on_cuda(cuda::Backend&) or on_cpu(), whichever suits the back end. `on_cuda` must be a
/// generic lambda, so that a build without CUDA never instantiates it.
template <class OnCpu, class OnCuda>
auto dispatch(Backend& backend, OnCpu on_cpu, [[maybe_unused]] OnCuda on_cuda) {
  if constexpr (kCudaBuilt) {
    if (backend.device().is_cuda()) return on_cuda(cuda::as_cuda(backend));
  }
  return on_cpu();
}

}  // namespace pivotry::core
