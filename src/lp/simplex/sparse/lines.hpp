// The rows or the columns of a sparse matrix that changes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "pivotry/error.hpp"

namespace pivotry::lp::sparse {

struct Entry {
  int index;
  double value;
};

#pragma pack(push, 4)
/// An entry in twelve bytes, for the loops that wait for the cache. Take it by reference: reading
/// the value from a fresh copy stalls the CPU.
struct PackedEntry {
  int index;
  double value;
};
#pragma pack(pop)

/// Lists in one pool. One that outgrows its room moves to the end, and gets twice as much.
template <class T>
class Lines {
 public:
  /// Makes `count` empty lines, and keeps the memory.
  void reset(int count) {
    extents_.assign(count, {});
    used_ = 0;
  }

  /// Asks room for one more item in a line. Between reset() and lay_out().
  void expect(int line) { ++extents_[line].room; }
  void lay_out() {
    std::size_t total = 0;
    for (Extent& extent : extents_) {
      extent.first = static_cast<int>(total);
      total += extent.room;
    }
    take(total);
  }

  [[nodiscard]] int size(int line) const { return extents_[line].size; }
  [[nodiscard]] std::span<T> operator[](int line) {
    return {pool_.data() + extents_[line].first, static_cast<std::size_t>(size(line))};
  }
  [[nodiscard]] std::span<const T> operator[](int line) const {
    return {pool_.data() + extents_[line].first, static_cast<std::size_t>(size(line))};
  }

  /// These two may move every line in memory.
  void reserve(int line, int room) {
    if (room > extents_[line].room) move(line, room);
  }
  void push(int line, T item) {
    if (size(line) == extents_[line].room) move(line, 2 * size(line) + 4);
    push_in_room(line, item);
  }

  void push_in_room(int line, T item) {
    pool_[extents_[line].first + extents_[line].size++] = item;
  }
  /// The line's last item takes its place.
  void erase(int line, T& item) { item = pool_[extents_[line].first + --extents_[line].size]; }
  void clear(int line) { extents_[line].size = 0; }

  /// The items that the pool has given room for.
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  struct Extent {
    int first = 0;
    int size = 0;
    int room = 0;
  };

  int take(std::size_t room) {
    if (used_ + room > std::numeric_limits<int>::max()) {
      throw MemoryError("the sparse basis needs more than 2^31 entries");
    }
    if (used_ + room > pool_.size()) pool_.resize((used_ + room) * 3 / 2);
    used_ += room;
    return static_cast<int>(used_ - room);
  }

  [[gnu::noinline]] void move(int line, int room) {
    Extent& extent = extents_[line];
    const int first = take(room);
    std::copy_n(pool_.begin() + extent.first, extent.size, pool_.begin() + first);
    extent = {first, extent.size, room};
  }

  std::vector<Extent> extents_;
  std::vector<T> pool_;
  std::size_t used_ = 0;
};

}  // namespace pivotry::lp::sparse
