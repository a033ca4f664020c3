// A vector that costs what its nonzeros cost, and a 4096th of its length.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace pivotry::lp::sparse {

/// Two right-hand sides, which are solved for together in about the time of one.
using Pair = double __attribute__((vector_size(16)));

inline double size_of(double value) {
  return std::abs(value);
}

inline double size_of(Pair values) {
  return std::abs(values[0]) + std::abs(values[1]);
}

inline double first_of(double value) {
  return value;
}

inline double first_of(Pair values) {
  return values[0];
}

inline double second_of(double /*value*/) {
  return 0;
}

inline double second_of(Pair values) {
  return values[1];
}

using Word = std::uint64_t;
inline constexpr int kWordBits = 64;

inline int words_for(int bits) {
  return (bits + kWordBits - 1) / kWordBits;
}

inline void set_bit(Word* words, unsigned bit) {
  words[bit / kWordBits] |= Word{1} << (bit % kWordBits);
}

inline void clear_bit(Word* words, unsigned bit) {
  words[bit / kWordBits] &= ~(Word{1} << (bit % kWordBits));
}

/// A list with room for `capacity` items, that takes one or passes it over without a branch.
template <class T>
class Shortlist {
 public:
  explicit Shortlist(int capacity) : items_(capacity + 1) {}

  /// Calls fill(offer), where offer(item, wanted) adds the item if it is wanted.
  template <class Fill>
  void refill(Fill fill) {
    T* end = items_.data();
    fill([&end](const T& item, bool wanted) {
      *end = item;
      end += wanted;
    });
    size_ = end - items_.data();
  }
  void push(const T& item) { items_[size_++] = item; }
  void clear() { size_ = 0; }

  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::vector<T> items_;
  std::size_t size_ = 0;
};

/// Every entry that is not zero has its mark set, unless `is_dense`, when any may be nonzero. Each
/// group of eight words of marks has a flag, so that a scan skips the empty ones.
template <class T>
struct MarkedVector {
  static constexpr int kGroupWords = 8;
  static constexpr int kGroupBits = kGroupWords * kWordBits;
  /// Not a char, whose stores could alias anything.
  enum class Flag : std::uint8_t { empty, marked };

  explicit MarkedVector(int capacity)
      : values(capacity), flags(capacity / kGroupBits + 1), marks(flags.size() * kGroupWords) {}

  void mark(unsigned index) {
    set_bit(marks.data(), index);
    flags[index / kGroupBits] = Flag::marked;
  }

  void add(int index, T value) {
    values[index] += value;
    mark(index);
  }

  /// The first word from this one up that may have marks, or one at or beyond `end`.
  [[nodiscard]] int word_from(int word, int end) const {
    if (is_dense || word % kGroupWords != 0) return word;
    int group = word / kGroupWords;
    while ((group + kFlagsAtOnce) * kGroupWords <= end && are_empty(group)) group += kFlagsAtOnce;
    while (group * kGroupWords < end && flags[group] == Flag::empty) ++group;
    return group * kGroupWords;
  }

  /// The same downward, or −1.
  [[nodiscard]] int word_down_from(int word) const {
    if (is_dense || (word + 1) % kGroupWords != 0) return word;
    int groups = (word + 1) / kGroupWords;
    while (groups >= kFlagsAtOnce && are_empty(groups - kFlagsAtOnce)) groups -= kFlagsAtOnce;
    while (groups > 0 && flags[groups - 1] == Flag::empty) --groups;
    return groups * kGroupWords - 1;
  }

  /// Calls visit(index, value&) in order, for the first `size` entries but for some that are zero.
  template <class Visit>
  void for_each(int size, Visit visit) {
    T* const entries = values.data();
    if (is_dense) {
      for (int index = 0; index < size; ++index) visit(index, entries[index]);
      return;
    }
    const int end = words_for(size);
    for (int word = word_from(0, end); word < end; word = word_from(word + 1, end)) {
      for (Word bits = marks[word]; bits != 0; bits &= bits - 1) {
        const int index = word * kWordBits + std::countr_zero(bits);
        visit(index, entries[index]);
      }
    }
  }

  /// The same, with visit(index, value). It leaves them all zero.
  template <class Visit>
  void drain(int size, Visit visit) {
    for_each(size, [&](int index, T& value) {
      visit(index, value);
      value = T{};
    });
    unmark(size);
  }

  void unmark(int size) {
    is_dense = false;
    const int end = words_for(size);
    for (int word = word_from(0, end); word < end; word = word_from(word + kGroupWords, end)) {
      std::fill_n(&marks[word], kGroupWords, 0);
      flags[word / kGroupWords] = Flag::empty;
    }
  }

  std::vector<T> values;
  std::vector<Flag> flags;
  std::vector<Word> marks;
  bool is_dense = false;

 private:
  static constexpr int kFlagsAtOnce = sizeof(Word);

  [[nodiscard]] bool are_empty(int first_group) const {
    Word some = 0;
    std::memcpy(&some, &flags[first_group], sizeof(some));
    return some == 0;
  }
};

}  // namespace pivotry::lp::sparse
