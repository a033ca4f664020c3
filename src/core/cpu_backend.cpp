// The CPU as a back end. Each step uses every thread, and is done when it returns.
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>

#include "core/backend.hpp"
#include "core/blas_runtime.hpp"
#include "core/host_memory.hpp"
#include "pivotry/error.hpp"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#endif

namespace pivotry::core {
namespace {

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const ContextOptions& options) : Backend(Device::cpu(), options) {}

  void run(const Work& job) override {
    const ThreadScope scope(threads());
    job();
  }

  using Backend::overlap;
  void overlap(const Work& urgent, const Work& background, const Work& then) override {
    urgent();
    background();
    if (then) then();
  }

  void wait() override {}

  void copy(const Transfer& transfer) override {
    if (transfer.line_bytes == 0) return;
    for (std::size_t line = 0; line < transfer.lines; ++line) {
      std::memcpy(static_cast<std::byte*>(transfer.to) + line * transfer.to_pitch,
                  static_cast<const std::byte*>(transfer.from) + line * transfer.from_pitch,
                  transfer.line_bytes);
    }
  }

  void require_device_pointer(const void* /*data*/, std::size_t /*alignment*/) const override {
    throw UsageError("a view of device memory was given to a CPU context");
  }

 private:
  static constexpr std::size_t kCacheLine = 64;
  // Reading the kernel's figures takes longer than a small job does.
  static constexpr std::size_t kAlwaysFree = std::size_t{16} << 20;

  [[nodiscard]] std::size_t free_bytes(double enough) const override {
    return enough <= kAlwaysFree ? kAlwaysFree : available_host_memory();
  }

  // A block starts on a cache line, and the byte before it says how far it was moved to get there.
  // The aligned operator new misses glibc's caches, and takes a tenth of a small job's time.
  void* try_allocate(std::size_t bytes) override {
    if (bytes > SIZE_MAX - kCacheLine) return nullptr;
    auto* const start =
        static_cast<std::uint8_t*>(::operator new(bytes + kCacheLine, std::nothrow));
    if (start == nullptr) return nullptr;
    const std::size_t shift = kCacheLine - reinterpret_cast<std::uintptr_t>(start) % kCacheLine;
    start[shift - 1] = static_cast<std::uint8_t>(shift);
    // Gathers from a large block otherwise miss the TLB, and MPI pins it a small page at a time.
    ask_for_huge_pages(start + shift, bytes);
#ifdef ASAN_POISON_MEMORY_REGION
    ASAN_POISON_MEMORY_REGION(start + shift + bytes, kCacheLine - shift);
#endif
    return start + shift;
  }

  void deallocate(void* data) noexcept override {
    auto* const block = static_cast<std::uint8_t*>(data);
    ::operator delete(block - block[-1]);
  }
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(const ContextOptions& options) {
  return std::make_shared<CpuBackend>(options);
}

}  // namespace pivotry::core
