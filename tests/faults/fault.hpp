// One planned fault at a time. The stand-ins for the system's calls ask here whether to fail.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "pivotry/view.hpp"

namespace pivotry::test {

enum class Fault : std::uint8_t {
  host_memory,    ///< An allocation or a mapping.
  device_memory,  ///< On the GPU, or page-locked.
  launch,
  device_copy,
  full_disk,  ///< A write, a sync or a rename.
  interrupt   ///< Ctrl-C, as an allocation or one of those calls is made.
};

inline constexpr std::array<std::string_view, 6> kFaultNames = {
    "host_memory", "device_memory", "launch", "device_copy", "full_disk", "interrupt"};

constexpr std::string_view to_string(Fault fault) {
  return kFaultNames.at(static_cast<std::size_t>(fault));
}

/// The fault strikes once, after letting `spared` chances go by.
void plan(Fault fault, Index spared, void (*on_strike)() = nullptr);
/// Withdraws the plan, and says whether the fault struck.
bool end_plan();

/// Counts a chance, from any thread.
bool strikes(Fault fault);

/// Those from operator new that are not yet deleted.
Index live_allocations();

/// The command's double, pivotry_with_faults, reads its plan from these, as a Fault's name and a
/// number, when it opens its first file. It prints the notice on standard error as the fault
/// strikes.
inline constexpr const char* kFaultVariable = "PIVOTRY_FAULT";
inline constexpr const char* kSparedVariable = "PIVOTRY_FAULT_AFTER";
inline constexpr std::string_view kStrikeNotice = "<fault>";

}  // namespace pivotry::test
