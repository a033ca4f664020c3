#include "core/host_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "core/backend.hpp"
#include "core/control_group.hpp"
#include "core/kernel_files.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {
namespace {

std::size_t available_on_machine() {
  if (const auto kibibytes = figure_in(read_kernel_file("/proc", "meminfo"), "MemAvailable:"))
    return *kibibytes * 1024;
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

}  // namespace

std::size_t available_host_memory() {
  // Never destroyed, since another thread may still ask while the process exits.
  static const auto* const groups = new ControlGroups;
  return groups->clamp(available_on_machine());
}

void require_memory(std::string_view what, double needed, std::size_t available) {
  if (needed <= static_cast<double>(available)) return;
  throw MemoryError(fmt::format("not enough memory: {} needs {}, and {} is available", what,
                                format_bytes(needed),
                                format_bytes(static_cast<double>(available))));
}

bool host_has_room(double needed) {
  constexpr double kAlwaysFree = 16 << 20;
  return needed <= kAlwaysFree || needed <= static_cast<double>(available_host_memory());
}

void require_host_memory(std::string_view what, double needed) {
  if (!host_has_room(needed)) require_memory(what, needed, available_host_memory());
}

void require_host_memory(const Backend& backend, std::string_view what, double needed) {
  if (backend.memory() == Memory::host) {
    backend.require_memory(what, needed);
  } else {
    require_host_memory(fmt::format("{} on the host", what), needed);
  }
}

void ask_for_huge_pages(void* data, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, data, bytes) == nullptr) return;
  madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace pivotry::core
