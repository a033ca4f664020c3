// A team is the threads that work on one matrix together: one on the CPU, and part of a warp or a
// block on the GPU. Code written for a team runs on all three. Every member makes the same calls:
//
//   for_each(count, body)          body(i) once for each i < count
//   for_each(rows, columns, body)  body(i, j) once for each pair
//   largest(count, key)            the largest key(i), a std::uint64_t, or 0; for every member
//
// What a call writes to memory, every member sees after it.
#pragma once

#include <algorithm>
#include <cstdint>

namespace pivotry::batched {

struct Solo {
  template <class Body>
  void for_each(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  void for_each(int rows, int columns, Body body) const {
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) body(i, j);
    }
  }

  template <class Key>
  [[nodiscard]] std::uint64_t largest(int count, Key key) const {
    std::uint64_t best = 0;
    for (int i = 0; i < count; ++i) best = std::max<std::uint64_t>(best, key(i));
    return best;
  }
};

}  // namespace pivotry::batched
