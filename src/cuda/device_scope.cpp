#include "cuda/device_scope.hpp"

#include <array>
#include <atomic>

#include "cuda/driver.hpp"

namespace pivotry::cuda {
namespace {

constexpr int kMostDevices = 1024;

// The runtime gives the driver's errors the same numbers.
cudaError_t to_runtime(CUresult result) {
  return static_cast<cudaError_t>(result);
}

// It has no destructor, so a Context may be a static object.
class PrimaryContexts {
 public:
  cudaError_t push(int index) {
    if (get_device_ == nullptr || retain_ == nullptr || push_ == nullptr || pop_ == nullptr) {
      return cudaErrorInsufficientDriver;
    }
    if (index < 0 || index >= kMostDevices) return cudaErrorInvalidDevice;
    CUcontext context = retained_[index];
    if (context == nullptr) {
      CUdevice device = 0;
      if (const CUresult result = get_device_(&device, index)) return to_runtime(result);
      if (const CUresult result = retain_(&context, device)) return to_runtime(result);
      retained_[index] = context;
    }
    return to_runtime(push_(context));
  }

  void pop() const {
    CUcontext context = nullptr;
    pop_(&context);
  }

 private:
  decltype(&cuDeviceGet) get_device_ = PIVOTRY_DRIVER_FUNCTION(cuDeviceGet);
  decltype(&cuDevicePrimaryCtxRetain) retain_ = PIVOTRY_DRIVER_FUNCTION(cuDevicePrimaryCtxRetain);
  decltype(&cuCtxPushCurrent) push_ = PIVOTRY_DRIVER_FUNCTION(cuCtxPushCurrent);
  decltype(&cuCtxPopCurrent) pop_ = PIVOTRY_DRIVER_FUNCTION(cuCtxPopCurrent);
  // For the life of the process, as the runtime retains them. Threads that race get the same one.
  std::array<std::atomic<CUcontext>, kMostDevices> retained_ = {};
};

PrimaryContexts& primary_contexts() {
  static PrimaryContexts contexts;
  return contexts;
}

}  // namespace

DeviceScope::DeviceScope(int index) noexcept : error_(primary_contexts().push(index)) {}

DeviceScope::~DeviceScope() {
  if (succeeded()) primary_contexts().pop();
}

void DeviceScope::require_success() const {
  check(error_, "selecting the device");
}

}  // namespace pivotry::cuda
