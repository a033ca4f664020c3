// Numbers distinct names in the order of their arrival.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "pivotry/view.hpp"

namespace pivotry::io {

/// A model's file looks up a name for every coefficient, so this is a flat hash table.
class NameTable {
 public:
  static constexpr Index kAbsent = -1;

  NameTable() = default;
  explicit NameTable(const std::vector<std::string>& names);

  /// The name's number, or kAbsent.
  [[nodiscard]] Index find(std::string_view name) const {
    return Index{slots_[slot_for(name)].number_from_one} - 1;
  }
  [[nodiscard]] bool contains(std::string_view name) const { return find(name) != kAbsent; }

  /// Gives `name` the next number. False if it has one already.
  bool add(std::string_view name);

  [[nodiscard]] Index size() const { return std::ssize(names_); }
  [[nodiscard]] const std::string& operator[](Index number) const {
    return names_[static_cast<std::size_t>(number)];
  }

  /// The names in order. It leaves the table empty.
  [[nodiscard]] std::vector<std::string> take();

 private:
  // Most names fit in a slot, which saves a look-up its second cache miss.
  struct Key {
    std::array<char, 11> start = {};
    /// One more than `start` holds for any longer name.
    std::uint8_t length = 0;

    Key() = default;
    explicit Key(std::string_view name)
        : length(static_cast<std::uint8_t>(std::min(name.size(), start.size() + 1))) {
      name.copy(start.data(), start.size());
    }
    [[nodiscard]] bool is_whole() const { return length <= start.size(); }
    bool operator==(const Key&) const = default;
  };
  struct Slot {
    Key key;
    std::uint32_t number_from_one = 0;
  };

  // The slot that holds `name`, or the empty one that would.
  [[nodiscard]] std::size_t slot_for(std::string_view name) const {
    const Key key(name);
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = std::hash<std::string_view>{}(name)&mask;; at = (at + 1) & mask) {
      const Slot& slot = slots_[at];
      if (slot.number_from_one == 0) return at;
      if (slot.key == key && (key.is_whole() || names_[slot.number_from_one - 1] == name))
        return at;
    }
  }

  void double_slots();

  std::vector<std::string> names_;
  // A power of two of them, at most half in use.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace pivotry::io
