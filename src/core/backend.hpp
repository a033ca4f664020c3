// What a job needs from a device, whatever the job: memory, copies and ordering.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "pivotry/context.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry::core {

/// `lines` runs of `line_bytes` bytes each. A pitch is the distance in bytes between runs.
struct Transfer {
  void* to;
  std::size_t to_pitch;
  const void* from;
  std::size_t from_pitch;
  std::size_t line_bytes;
  std::size_t lines;
};

/// The state behind a Context. Work given to it runs in order, and may run after the call that gave
/// it has returned. All that is not noexcept, and uses the device, must be called inside run() or
/// enqueue().
class Backend : public std::enable_shared_from_this<Backend> {
 public:
  using Work = std::function<void()>;

  Backend(Device device, const ContextOptions& options);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] static Backend& of(Context& context);

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] int threads() const { return threads_; }
  /// The memory that this back end computes in.
  [[nodiscard]] Memory memory() const { return device_.is_cuda() ? Memory::device : Memory::host; }

  /// Runs a job with this device and thread count current. The device is idle when it returns or
  /// throws.
  virtual void run(const Work& job) = 0;
  /// As run(), but the job's work goes straight to the caller's stream, and nothing waits for it.
  /// So the job must not call overlap() or use cuBLAS, nor wait or copy if a graph may capture it.
  virtual void enqueue(const Work& job) { run(job); }
  /// Waits for what enqueue() was given, so that its memory can be freed. Any thread may call it.
  virtual void finish_enqueued() noexcept {}
  /// Replaces the caller's stream, between calls. A GPU's context is too costly to make for each.
  virtual void follow_stream(CUstream_st* /*stream*/) noexcept {}
  /// Runs two independent pieces of work, side by side where the device can, with `urgent` first
  /// in line for it. `then`, if given, continues `urgent`, and may wait for the device without
  /// holding up `background`. Later work waits for all three.
  virtual void overlap(const Work& urgent, const Work& background, const Work& then) = 0;
  void overlap(const Work& urgent, const Work& background) { overlap(urgent, background, {}); }
  /// Waits for all work given so far.
  virtual void wait() = 0;
  /// Tells a progress callback, if there is one, once the work given so far is really done.
  void report(const Progress& progress, double fraction);

  /// Copies between any two of the host and this device. Host memory may be used again on return.
  virtual void copy(const Transfer& transfer) = 0;
  /// Throws UsageError unless `data` can be used as device memory, aligned to `alignment` bytes.
  virtual void require_device_pointer(const void* data, std::size_t alignment) const = 0;

  /// Throws MemoryError unless `bytes` more can be allocated. `what` names the job.
  void require_memory(std::string_view what, double bytes) const;
  [[nodiscard]] void* allocate(std::size_t bytes);
  /// The memory is reused only after the work given so far.
  void release(void* data, std::size_t bytes) noexcept;
  /// Host memory that the device copies to and from at full speed, or null if the host's memory is
  /// the device's. It is slow to get, and so is for buffers that are used many times.
  [[nodiscard]] virtual std::shared_ptr<void> allocate_staging(std::size_t /*bytes*/) { return {}; }
  [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }
  /// What the context's memory limit still allows.
  [[nodiscard]] std::size_t allowed_bytes() const {
    return memory_limit_ - std::min(memory_limit_, allocated_bytes());
  }
  [[nodiscard]] std::size_t peak_bytes() const { return peak_bytes_; }

  /// Makes jobs take the kernels that older GPUs take, so that tests can reach them.
  void force_portable_kernels() { portable_kernels_ = true; }
  [[nodiscard]] bool portable_kernels() const { return portable_kernels_; }

 private:
  /// The free bytes. Asking can be slow, so any true figure of at least `enough` will do.
  [[nodiscard]] virtual std::size_t free_bytes(double enough) const = 0;
  /// Null if the memory is not to be had.
  [[nodiscard]] virtual void* try_allocate(std::size_t bytes) = 0;
  virtual void deallocate(void* data) noexcept = 0;

  Device device_;
  int threads_;
  std::size_t memory_limit_;
  std::atomic<std::size_t> allocated_bytes_ = 0;  // Factors may be destroyed by any thread.
  std::size_t peak_bytes_ = 0;
  bool portable_kernels_ = false;
};

[[nodiscard]] std::shared_ptr<Backend> make_cpu_backend(const ContextOptions& options);

}  // namespace pivotry::core
