// Host memory that a quick call takes and frees each time.
#pragma once

#include <algorithm>
#include <memory>

#include "pivotry/view.hpp"

namespace pivotry::core {

/// At least `count` elements, not initialised. glibc hands back free memory beyond twice the
/// largest block, up to 32 MiB, that it has seen. A call with two or three like blocks would so
/// fault them all in again each time, which costs more than its work. A spare that is never touched
/// stops that.
template <class T>
[[nodiscard]] std::unique_ptr<T[]> make_scratch(Index count) {
  constexpr Index kLeast = (32 << 10) / sizeof(T);
  constexpr Index kMost = (30 << 20) / sizeof(T);
  const Index spare = count < kLeast ? 0 : std::clamp<Index>(kMost - count, 0, 2 * count);
  return std::make_unique_for_overwrite<T[]>(count + spare);
}

}  // namespace pivotry::core
