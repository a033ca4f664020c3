// A vector that costs what its nonzeros cost, and a 64th of its length.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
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

/// Every entry that is not zero has its mark set, unless `is_dense`, when any may be nonzero.
template <class T>
struct MarkedVector {
  explicit MarkedVector(int capacity) : values(capacity), marks(words_for(capacity)) {}

  void add(int index, T value) {
    values[index] += value;
    set_bit(marks.data(), index);
  }

  /// Calls visit(index, value&) in order, for the first `size` entries but for some that are zero.
  template <class Visit>
  void for_each(int size, Visit visit) {
    T* const entries = values.data();
    if (is_dense) {
      for (int index = 0; index < size; ++index) visit(index, entries[index]);
      return;
    }
    for (int word = 0, words = words_for(size); word < words; ++word) {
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
    std::fill_n(marks.begin(), words_for(size), 0);
    is_dense = false;
  }

  std::vector<T> values;
  std::vector<Word> marks;
  bool is_dense = false;
};

}  // namespace pivotry::lp::sparse
