// What makes the command's double differ from the command: it plans a fault at its first file.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string>
#include <tuple>

#include "faults/fault.hpp"

namespace pivotry::test {
namespace {

void plan_from_environment() {
  const char* const name = std::getenv(kFaultVariable);
  const char* const spared = std::getenv(kSparedVariable);
  if (name == nullptr || spared == nullptr) return;
  const auto fault = static_cast<Fault>(std::ranges::find(kFaultNames, name) - kFaultNames.begin());
  plan(fault, std::stoll(spared),
       [] { std::ignore = write(STDERR_FILENO, kStrikeNotice.data(), kStrikeNotice.size()); });
}

}  // namespace
}  // namespace pivotry::test

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming)
extern "C" int __wrap_open(const char* path, int flags, mode_t mode) {
  static std::once_flag once;
  std::call_once(once, pivotry::test::plan_from_environment);
  return openat(AT_FDCWD, path, flags, mode);
}
// NOLINTEND(*-reserved-identifier, *-identifier-naming)
