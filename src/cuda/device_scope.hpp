// Which GPU the calling thread's CUDA calls go to.
#pragma once

#include <cuda_runtime_api.h>

namespace pivotry::cuda {

/// Pushes a GPU's primary context on the calling thread's stack, and pops it afterwards. So the
/// caller has its own context again, or none if it had none. cudaSetDevice() cannot do that: a
/// thread with no context seems to be on GPU 0, and going back there starts a context of some
/// hundred megabytes, on a card that may be someone else's.
class DeviceScope {
 public:
  explicit DeviceScope(int index) noexcept;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

  [[nodiscard]] bool succeeded() const { return error_ == cudaSuccess; }
  void require_success() const;

 private:
  cudaError_t error_;
};

}  // namespace pivotry::cuda
