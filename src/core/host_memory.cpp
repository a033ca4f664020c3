#include "core/host_memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>

#include "core/backend.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {
namespace {

// The number that follows the word `key` in a file of the kernel's, or that starts the file.
std::optional<std::size_t> read_figure(const char* path, std::string_view key = {}) {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::size_t figure = 0;
  if (file >> figure) return figure;
  return std::nullopt;
}

std::size_t available_on_machine() {
  if (const auto kibibytes = read_figure("/proc/meminfo", "MemAvailable:"))
    return *kibibytes * 1024;
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

// Cached files are given up on demand, so only anonymous memory counts against the limit.
std::size_t available_in_control_group() {
  const auto limit = read_figure("/sys/fs/cgroup/memory.max");
  if (!limit) return std::numeric_limits<std::size_t>::max();
  return *limit - std::min(*limit, read_figure("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
}

}  // namespace

std::size_t available_host_memory() {
  return std::min(available_on_machine(), available_in_control_group());
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 2, kUnits[unit]);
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
