#include "core/backend.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <limits>

#include "core/host_memory.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {

Backend::Backend(Device device, const ContextOptions& options)
    : device_(device),
      threads_(options.threads == 0 ? omp_get_max_threads() : options.threads),
      memory_limit_(options.memory_limit == 0 ? std::numeric_limits<std::size_t>::max()
                                              : options.memory_limit) {
  if (options.threads < 0) {
    throw UsageError(
        fmt::format("the number of threads is {}, which is negative", options.threads));
  }
}

Backend& Backend::of(Context& context) {
  if (!context.backend_) throw UsageError("the context was moved from");
  return *context.backend_;
}

void Backend::report(const Progress& progress, double fraction) {
  if (!progress) return;
  wait();
  if (!progress(fraction)) throw Cancelled();
}

void Backend::require_memory(std::string_view what, double bytes) const {
  core::require_memory(fmt::format("{} on {}", what, to_string(device_)), bytes,
                       std::min(allowed_bytes(), free_bytes(bytes)));
}

void* Backend::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* const data = bytes <= allowed_bytes() ? try_allocate(bytes) : nullptr;
  if (data == nullptr) {
    throw MemoryError(fmt::format("not enough memory: could not allocate {} on {}, with {} in use",
                                  format_bytes(static_cast<double>(bytes)), to_string(device_),
                                  format_bytes(static_cast<double>(allocated_bytes()))));
  }
  peak_bytes_ = std::max(peak_bytes_, allocated_bytes_ += bytes);
  return data;
}

void Backend::release(void* data, std::size_t bytes) noexcept {
  if (data == nullptr) return;
  deallocate(data);
  allocated_bytes_ -= bytes;
}

}  // namespace pivotry::core
