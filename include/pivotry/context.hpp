// Where jobs run, and with what resources.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

struct CUstream_st;  // cudaStream_t points to this, so users need no CUDA header.

namespace pivotry {

namespace core {
class Backend;
}

/// The CPU, or one GPU.
class Device {
 public:
  [[nodiscard]] static constexpr Device cpu() { return {false, 0}; }
  [[nodiscard]] static constexpr Device cuda(int index = 0) { return {true, index}; }

  [[nodiscard]] constexpr bool is_cuda() const { return is_cuda_; }
  [[nodiscard]] constexpr int index() const { return index_; }
  friend constexpr bool operator==(Device, Device) = default;

 private:
  constexpr Device(bool is_cuda, int index) : is_cuda_(is_cuda), index_(index) {}

  bool is_cuda_;
  int index_;
};

/// "cpu" or "cuda:N".
[[nodiscard]] std::string to_string(Device device);

/// The GPUs that can be used: 0 with no GPU, no driver, or a build without CUDA.
[[nodiscard]] int cuda_device_count();

struct ContextOptions {
  /// CPU threads. Zero takes OpenMP's default.
  int threads = 0;
  /// The most bytes that the context may allocate on its device. Zero allows whatever is free.
  std::size_t memory_limit = 0;
  /// Jobs start after its work, and it must outlive the context. Null is the legacy default stream.
  CUstream_st* stream = nullptr;
};

/// A device with its streams, scratch memory and library handles. Starting a GPU takes a good
/// fraction of a second, so keep a context for many calls. It runs one call at a time: give each
/// thread its own.
class Context {
 public:
  /// The first GPU if there is one, and otherwise the CPU.
  Context();
  /// Throws DeviceError if the device is a GPU that cannot be used.
  explicit Context(Device device, const ContextOptions& options = {});

  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  Context(Context&&) noexcept = default;
  Context& operator=(Context&&) noexcept = default;
  ~Context() = default;

  [[nodiscard]] Device device() const;
  [[nodiscard]] int threads() const;

 private:
  friend class core::Backend;
  std::shared_ptr<core::Backend> backend_;
};

}  // namespace pivotry
