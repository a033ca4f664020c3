#include "core/overlap.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "pivotry/error.hpp"

namespace pivotry::core {
namespace {

bool overlap(Footprint a, Footprint b) {
  if (std::less()(b.data, a.data)) std::swap(a, b);
  const auto distance = static_cast<Index>(reinterpret_cast<std::uintptr_t>(b.data) -
                                           reinterpret_cast<std::uintptr_t>(a.data));
  if (distance >= (a.lines - 1) * a.pitch + a.line_bytes) return false;
  const Index offset = distance % a.pitch;
  return a.pitch != b.pitch || offset < a.line_bytes || offset + b.line_bytes > a.pitch;
}

}  // namespace

void require_disjoint(std::initializer_list<Footprint> arrays) {
  for (const Footprint& array : arrays) {
    if (array.empty()) continue;
    if (array.data == nullptr) throw UsageError(fmt::format("a null pointer for {}", array.name));
    for (const Footprint* other = arrays.begin(); other != &array; ++other) {
      if (other->empty() || !overlap(*other, array)) continue;
      throw UsageError(fmt::format("{} and {} overlap", other->name, array.name));
    }
  }
}

}  // namespace pivotry::core
