// The unit of scratch memory that vectors can load whole.
#pragma once

#include <cstddef>

namespace pivotry::core {

struct alignas(64) CacheLine {
  std::byte bytes[64];
};

}  // namespace pivotry::core
