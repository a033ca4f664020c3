#include "io/name_table.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "pivotry/error.hpp"

namespace pivotry::io {

NameTable::NameTable(const std::vector<std::string>& names) {
  for (const std::string& name : names) add(name);
}

bool NameTable::add(std::string_view name) {
  constexpr Index kMostNames = std::numeric_limits<std::int32_t>::max();
  const std::uint32_t hash = hash_of(name);
  Slot& slot = slots_[slot_for(name, hash)];
  if (slot.number_from_one != 0) return false;
  if (size() == kMostNames) throw InputError(fmt::format("more than {} names", kMostNames));
  names_.emplace_back(name);
  slot = {hash, static_cast<std::uint32_t>(names_.size())};
  if (2 * names_.size() > slots_.size()) double_slots();
  return true;
}

std::vector<std::string> NameTable::take() {
  return std::exchange(*this, NameTable()).names_;
}

void NameTable::double_slots() {
  std::vector<Slot> doubled(2 * slots_.size());
  const std::size_t mask = doubled.size() - 1;
  for (const Slot slot : slots_) {
    if (slot.number_from_one == 0) continue;
    std::size_t at = slot.hash & mask;
    while (doubled[at].number_from_one != 0) at = (at + 1) & mask;
    doubled[at] = slot;
  }
  slots_ = std::move(doubled);
}

}  // namespace pivotry::io
