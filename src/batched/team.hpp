// A team is the threads that work on one matrix together: one thread, part of a warp, or a block.
// Code written for a team runs on all three. Every member makes the same calls:
//
//   for_each(count, body)          body(i) once for each i < count
//   for_each(rows, columns, body)  body(i, j) once for each pair
//   largest(count, key)            the largest key(i), a std::uint64_t, or 0; for every member
//
// What a call writes to memory, every member sees after it.
#pragma once

#include <cstdint>
#include <cstring>

#include "core/host_device.hpp"

namespace pivotry::batched {

/// The type in which code for a team holds the order of its matrix.
template <class Team>
struct OrderOf {
  using Type = int;
};

struct Solo {
  template <class Body>
  PIVOTRY_HOST_DEVICE void for_each(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  PIVOTRY_HOST_DEVICE void for_each(int rows, int columns, Body body) const {
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) body(i, j);
    }
  }

  template <class Key>
  [[nodiscard]] PIVOTRY_HOST_DEVICE std::uint64_t largest(int count, Key key) const {
    std::uint64_t best = 0;
    for (int i = 0; i < count; ++i) {
      const std::uint64_t other = key(i);
      best = other > best ? other : best;
    }
    return best;
  }
};

/// The bits of a figure that is not negative. They order such figures by size, with NaN on top.
PIVOTRY_HOST_DEVICE inline std::uint64_t key_of(double figure) {
  std::uint64_t key = 0;
  std::memcpy(&key, &figure, sizeof key);
  return key;
}

/// The largest figure(i) for i < count, or NaN if one is.
template <class Team, class Figure>
PIVOTRY_HOST_DEVICE double worst(const Team& team, auto count, Figure figure) {
  const std::uint64_t key = team.largest(count, [&](int i) { return key_of(figure(i)); });
  double value = 0;
  std::memcpy(&value, &key, sizeof value);
  return value;
}

template <class U>
PIVOTRY_HOST_DEVICE void exchange(U& x, U& y) {
  const U kept = x;
  x = y;
  y = kept;
}

}  // namespace pivotry::batched
