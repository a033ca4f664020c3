#include "cuda/backend.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/blas_runtime.hpp"
#include "core/dispatch.hpp"
#include "cuda/device_scope.hpp"
#include "cuda/devices.hpp"
#include "pivotry/error.hpp"

namespace pivotry::cuda {
namespace {

// The back end whose enqueue() this thread is in. It is kept by thread, since another may free a
// buffer meanwhile, and must not do so in the caller's stream.
thread_local const Backend* enqueuing = nullptr;

Limits read_limits(int index) {
  const auto attribute = [index](cudaDeviceAttr name) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, name, index), "reading the device's limits");
    return value;
  };
  return {.multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
          .shared_bytes_per_block = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          .l2_bytes = attribute(cudaDevAttrL2CacheSize),
          .clusters = attribute(cudaDevAttrClusterLaunch) != 0,
          .fast_double = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 4};
}

cudaStream_t create_stream(int priority) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority),
        "creating a stream");
  return stream;
}

cudaMemPool_t create_pool(int index) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, index};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
  return pool;
}

}  // namespace

Backend::Backend(int index, const ContextOptions& options)
    : core::Backend(Device::cuda(index), options),
      limits_(read_limits(index)),
      emulation_(limits_.fast_double ? DoubleEmulation::never : DoubleEmulation::where_faster),
      callers_stream_(options.stream) {
  require_memory_pools(index);
  check(cudaInitDevice(index, 0, 0), "starting a context");
  const DeviceScope scope(index);
  scope.require_success();
  require_code(index);

  // These become members last, so that a failure destroys them inside the scope.
  int lowest = 0;
  int highest = 0;
  check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "reading the stream priorities");
  decltype(Lane::stream) main_stream(create_stream(highest));
  decltype(Lane::stream) background_stream(create_stream(lowest));
  decltype(event_) event(create_event());
  decltype(pool_) pool(create_pool(index));

  // Between calls the pool keeps up to a sixteenth of the card, so that repeated jobs map no
  // memory.
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the size of memory");
  std::uint64_t kept = total / 16;
  check(cudaMemPoolSetAttribute(pool.get(), cudaMemPoolAttrReleaseThreshold, &kept),
        "setting up the memory pool");

  main_.stream = std::move(main_stream);
  background_.stream = std::move(background_stream);
  event_ = std::move(event);
  pool_ = std::move(pool);
}

// Left to themselves, the members would be destroyed outside the scope.
Backend::~Backend() {
  const DeviceScope scope(device().index());
  discard(cudaStreamSynchronize(main_.stream.get()));
  for (Lane* const lane : {&background_, &main_}) {
    lane->cublas.reset();
    lane->stream.reset();
  }
  ring_ = {};
  event_.reset();
  pool_.reset();
}

void Backend::run(const Work& job) {
  const core::ThreadScope threads_scope(threads());
  const DeviceScope scope(device().index());
  scope.require_success();
  order(callers_stream_, stream());
  try {
    job();
  } catch (...) {
    discard(cudaStreamSynchronize(stream()));
    throw;
  }
  wait();
}

void Backend::enqueue(const Work& job) {
  const DeviceScope scope(device().index());
  scope.require_success();
  enqueuing = this;
  try {
    job();
  } catch (...) {
    enqueuing = nullptr;
    throw;
  }
  enqueuing = nullptr;
}

void Backend::finish_enqueued() noexcept {
  const DeviceScope scope(device().index());
  discard(cudaStreamSynchronize(callers_stream_));
}

cudaStream_t Backend::stream() const {
  return enqueuing == this ? callers_stream_.load() : lane_->stream.get();
}

void Backend::overlap(const Work& urgent, const Work& background, const Work& then) {
  order(main_.stream.get(), background_.stream.get());
  urgent();
  lane_ = &background_;
  try {
    background();
    lane_ = &main_;
    if (then) then();
    order(background_.stream.get(), main_.stream.get());
  } catch (...) {
    // Unwinding frees buffers in the main stream's order, so nothing else may still use them.
    lane_ = &main_;
    discard(cudaStreamSynchronize(background_.stream.get()));
    throw;
  }
}

void Backend::wait() {
  check(cudaStreamSynchronize(stream()), "a kernel or a copy");
}

void Backend::copy(const core::Transfer& transfer) {
  if (transfer.line_bytes == 0 || transfer.lines == 0) return;
  if (ring_.try_copy(transfer, device().index(), stream(), threads())) return;
  start_copy(transfer, stream());
  wait();
}

void Backend::require_device_pointer(const void* data, std::size_t alignment) const {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data), "looking up a pointer");
  if (attributes.type == cudaMemoryTypeUnregistered) {
    throw UsageError("a view marked as device memory points to host memory");
  }
  if (attributes.type == cudaMemoryTypeDevice && attributes.device != device().index()) {
    throw UsageError(fmt::format("a view of memory on cuda:{} was given to a context on {}",
                                 attributes.device, to_string(device())));
  }
  if (reinterpret_cast<std::uintptr_t>(data) % alignment != 0) {
    throw UsageError(fmt::format("a view of device memory is not aligned to {} bytes", alignment));
  }
}

std::shared_ptr<void> Backend::allocate_staging(std::size_t bytes) {
  void* data = nullptr;
  check(cudaMallocHost(&data, std::max<std::size_t>(bytes, 1)), "allocating page-locked memory");
  return {data, [index = device().index()](void* staging) {
            const DeviceScope scope(index);
            discard(cudaFreeHost(staging));
          }};
}

Cublas& Backend::cublas() {
  return lane_->cublas ? *lane_->cublas : lane_->cublas.emplace(stream(), emulation_);
}

void Backend::force_emulated_doubles() {
  const DeviceScope scope(device().index());
  emulation_ = DoubleEmulation::wherever_possible;
  for (Lane* const lane : {&background_, &main_}) lane->cublas.reset();
}

void* Backend::mailbox() {
  if (!mailbox_) mailbox_ = allocate_staging(kMailboxBytes);
  return mailbox_.get();
}

std::size_t Backend::free_bytes(double enough) const {
  const auto pool_bytes = [this](cudaMemPoolAttr name) {
    std::uint64_t bytes = 0;
    check(cudaMemPoolGetAttribute(pool_.get(), name, &bytes), "reading the memory pool");
    return bytes;
  };
  const std::size_t spare =
      pool_bytes(cudaMemPoolAttrReservedMemCurrent) - pool_bytes(cudaMemPoolAttrUsedMemCurrent);
  if (static_cast<double>(spare) >= enough) return spare;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the free memory");
  return spare + free;
}

void* Backend::try_allocate(std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t error = cudaMallocFromPoolAsync(&data, bytes, pool_.get(), stream());
  if (error != cudaErrorMemoryAllocation) check(error, "allocating memory");
  discard(error);
  return error == cudaSuccess ? data : nullptr;
}

void Backend::deallocate(void* data) noexcept {
  const DeviceScope scope(device().index());
  discard(cudaFreeAsync(data, enqueuing == this ? callers_stream_.load() : main_.stream.get()));
}

void Backend::order(cudaStream_t earlier, cudaStream_t later) {
  check(cudaEventRecord(event_.get(), earlier), "recording an event");
  check(cudaStreamWaitEvent(later, event_.get()), "ordering two streams");
}

std::shared_ptr<core::Backend> make_backend(int index, const ContextOptions& options) {
  return std::make_shared<Backend>(index, options);
}

void synchronize(int index) noexcept {
  const DeviceScope scope(index);
  if (scope.succeeded()) discard(cudaDeviceSynchronize());
}

Backend& as_cuda(core::Backend& backend) {
  return dynamic_cast<Backend&>(backend);
}

}  // namespace pivotry::cuda
