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
  Slot& slot = slots_[slot_for(name)];
  if (slot.number_from_one != 0) return false;
  if (size() == kMostNames) throw InputError(fmt::format("more than {} names", kMostNames));
  names_.emplace_back(name);
  slot = {Key(name), static_cast<std::uint32_t>(names_.size())};
  if (2 * names_.size() > slots_.size()) double_slots();
  return true;
}

std::vector<std::string> NameTable::take() {
  return std::exchange(*this, NameTable()).names_;
}

void NameTable::double_slots() {
  slots_.assign(2 * slots_.size(), Slot());
  for (std::uint32_t number_from_one = 1; const std::string& name : names_) {
    slots_[slot_for(name)] = {Key(name), number_from_one++};
  }
}

}  // namespace pivotry::io
