// Numbers distinct names in the order of their arrival.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pivotry/io/paged_array.hpp"
#include "pivotry/view.hpp"

namespace pivotry::io {

/// A model's file looks up a name for every coefficient, so this is a flat hash table. A reader
/// that adds names without end counts them against the memory limit.
class NameTable {
 public:
  static constexpr Index kAbsent = -1;

  NameTable() { slots_.resize(std::size_t{1} << (64 - unused_hash_bits_)); }
  explicit NameTable(const std::vector<std::string>& names) : NameTable() {
    for (const std::string& name : names) add(name);
  }

  /// The name's number, or kAbsent.
  [[nodiscard]] Index find(std::string_view name) const {
    return Index{slots_[slot_for(name)].number_from_one} - 1;
  }
  [[nodiscard]] bool contains(std::string_view name) const { return find(name) != kAbsent; }
  /// Starts to bring what find() will need into the cache.
  void prefetch(std::string_view name) const { __builtin_prefetch(&slots_[home_of(key_of(name))]); }

  /// Gives `name` the next number. False if it has one already.
  bool add(std::string_view name);

  [[nodiscard]] Index size() const { return std::ssize(names_); }
  [[nodiscard]] const std::string& operator[](Index number) const {
    return names_[static_cast<std::size_t>(number)];
  }

  /// The names in order. It leaves the table empty.
  [[nodiscard]] std::vector<std::string> take() { return std::exchange(*this, NameTable()).names_; }

 private:
  // A name of up to 11 bytes, which saves its look-up a second cache miss, or a longer one's hash.
  struct Slot {
    std::uint64_t head = 0;
    /// Three more bytes, above the length.
    std::uint32_t tail = 0;
    std::uint32_t number_from_one = 0;
  };
  static constexpr std::size_t kLongestInSlot = 11;

  template <class Word>
  static std::uint64_t load(const char* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof(word));
    return word;
  }

  // Loads of fixed sizes, which may overlap, cover the name without a loop.
  static Slot key_of(std::string_view name) {
    const std::size_t size = name.size();
    if (size > kLongestInSlot) return {std::hash<std::string_view>{}(name), kLongestInSlot + 1};
    const char* const first = name.data();
    Slot key{.tail = static_cast<std::uint32_t>(size)};
    if (size >= 8) {
      key.head = load<std::uint64_t>(first);
      key.tail |= static_cast<std::uint32_t>(load<std::uint32_t>(first + size - 4) >> 8 << 8);
    } else if (size >= 4) {
      key.head = load<std::uint32_t>(first) | load<std::uint32_t>(first + size - 4) << 32;
    } else if (size > 0) {
      key.head = load<std::uint8_t>(first) | load<std::uint8_t>(first + size / 2) << 8 |
                 load<std::uint8_t>(first + size - 1) << 16;
    }
    return key;
  }

  [[nodiscard]] std::size_t home_of(const Slot& key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const auto mix = [](std::uint64_t bits) { return (bits ^ bits >> 32) * kGoldenRatio; };
    return mix(mix(key.head) + key.tail) >> unused_hash_bits_;
  }

  // The slot that holds `name`, or the empty one that would.
  [[nodiscard]] std::size_t slot_for(std::string_view name) const {
    const Slot key = key_of(name);
    for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[at];
      if (slot.number_from_one == 0) return at;
      if (slot.head != key.head || slot.tail != key.tail) continue;
      if (name.size() <= kLongestInSlot || names_[slot.number_from_one - 1] == name) return at;
    }
  }

  void double_slots();

  std::vector<std::string> names_;
  // A power of two of them, at most half in use. Huge pages spare a look-up a miss in the TLB.
  PagedArray<Slot> slots_;
  int unused_hash_bits_ = 60;
};

}  // namespace pivotry::io
