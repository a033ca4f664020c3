// A library's table is too slow here. A free MPS file of 125,000 rows and 2.5 million entries is
// read in 0.21 s with this one, 0.34 s with Abseil's, and 0.40 to 0.56 s with robin-map, which has
// no prefetch.
#include "io/text/name_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/host_memory.hpp"
#include "io/stream/huge_pages.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {

bool NameTable::add(std::string_view name) {
  constexpr Index kMostNames = std::numeric_limits<std::int32_t>::max();
  Slot& slot = slots_[slot_for(name)];
  if (slot.number_from_one != 0) return false;
  if (size() == kMostNames) throw InputError(fmt::format("more than {} names", kMostNames));
  append_on_huge_pages(names_, name);
  slot = key_of(name);
  slot.number_from_one = static_cast<std::uint32_t>(names_.size());
  if (2 * names_.size() > slots_.size()) double_slots();
  return true;
}

void NameTable::double_slots() {
  const PagedArray<Slot> old = std::exchange(slots_, {});
  slots_.resize(2 * old.size());
  --unused_hash_bits_;
  core::ask_for_huge_pages(slots_.data(), slots_.bytes());
  // A page that is read before it is written faults twice, and may lose its huge size.
  std::ranges::fill(slots_.span(), Slot{});
  // Homes keep their order, so this goes through both tables once.
  for (const Slot& slot : old.span()) {
    if (slot.number_from_one == 0) continue;
    std::size_t at = home_of(slot);
    while (slots_[at].number_from_one != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace pivotry::io
