// How much memory the host has to spare.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "pivotry/system.hpp"  // IWYU pragma: export

namespace pivotry::core {

class Backend;

/// The bytes that this process can still take without swapping or passing its control group's
/// limit.
[[nodiscard]] std::size_t available_host_memory();

/// Throws MemoryError, with both figures, if `needed` is more than `available`. Estimates are
/// doubles so that no shape can make them wrap. `what` starts the message: "inverting a 9 x 9
/// matrix on cpu".
void require_memory(std::string_view what, double needed, std::size_t available);

/// Whether the host can spare that much. Asking takes time, so a few megabytes always pass.
[[nodiscard]] bool host_has_room(double needed);
/// As require_memory(), unless it can.
void require_host_memory(std::string_view what, double needed);
/// For the host's part of a job. A context's memory limit counts only if its device is the CPU.
void require_host_memory(const Backend& backend, std::string_view what, double needed);

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// For the whole huge pages that lie within the block. The kernel may ignore it.
void ask_for_huge_pages(void* data, std::size_t bytes);

}  // namespace pivotry::core
