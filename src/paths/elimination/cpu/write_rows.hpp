// From a batch's scratch, where a slot's lanes lie together, to the tables, where a lane's ends do.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "paths/elimination/sweep.hpp"

namespace pivotry::paths::elimination::cpu {

/// Transposes a square whose lines are 16 bytes long. Every processor has vectors of that size, and
/// wider ones would only wait for the memory.
template <class Entry, std::size_t kSide>
[[gnu::always_inline]] inline void transpose(const std::array<const Entry*, kSide>& from,
                                             const std::array<Entry*, kSide>& to, Index offset) {
  using Words [[gnu::vector_size(16)]] = std::uint32_t;
  std::array<Words, kSide> lines{};
  for (std::size_t i = 0; i < kSide; ++i) std::memcpy(&lines[i], from[i], sizeof(Words));
  const auto store_halves = [&](std::size_t first, Words a, Words b) {
    const Words low = __builtin_shufflevector(a, b, 0, 1, 4, 5);
    const Words high = __builtin_shufflevector(a, b, 2, 3, 6, 7);
    std::memcpy(to[first] + offset, &low, sizeof(Words));
    std::memcpy(to[first + 1] + offset, &high, sizeof(Words));
  };
  if constexpr (kSide == 2) {
    store_halves(0, lines[0], lines[1]);
  } else {
    store_halves(0, __builtin_shufflevector(lines[0], lines[1], 0, 4, 1, 5),
                 __builtin_shufflevector(lines[2], lines[3], 0, 4, 1, 5));
    store_halves(2, __builtin_shufflevector(lines[0], lines[1], 2, 6, 3, 7),
                 __builtin_shufflevector(lines[2], lines[3], 2, 6, 3, 7));
  }
}

/// table(lanes[l].row, j) = scratch[slots[j] · width + l].
template <class T, class Entry>
[[gnu::noinline]] void write_rows(std::span<const Lane<T>> lanes, const Entry* scratch, Index width,
                                  const Vertex* slots, core::Operand<Entry> table) {
  constexpr Index kSide = 16 / sizeof(Entry);
  constexpr Index kEndsInCache = 128;
  const Index whole_lanes = table.transposed ? 0 : std::ssize(lanes) / kSide * kSide;
  for (Index first = 0; first < table.columns(); first += kEndsInCache) {
    const core::Range ends = core::Range{first, table.columns()}.head(kEndsInCache);
    const Index whole_last = first + ends.size() / kSide * kSide;
    for (Index lane = 0; lane < whole_lanes; lane += kSide) {
      std::array<Entry*, kSide> to{};
      for (Index i = 0; i < kSide; ++i) to[i] = &table.stored(lanes[lane + i].row, 0);
      for (Index end = first; end < whole_last; end += kSide) {
        std::array<const Entry*, kSide> from{};
        for (Index i = 0; i < kSide; ++i) from[i] = scratch + slots[end + i] * width + lane;
        transpose(from, to, end);
      }
    }
    const Index first_ragged = whole_lanes < std::ssize(lanes) ? first : whole_last;
    for (Index end = first_ragged; end < ends.last; ++end) {
      for (Index lane = end < whole_last ? whole_lanes : 0; lane < std::ssize(lanes); ++lane)
        table(lanes[lane].row, end) = scratch[slots[end] * width + lane];
    }
  }
}

template <class T>
[[gnu::noinline]] void write_distances(const Sweep<T>& sweep, std::span<const Lane<T>> lanes,
                                       const T* scratch, Index width) {
  write_rows(lanes, scratch, width, sweep.end_slots, sweep.distances);
  if (sweep.end_shifts == nullptr) return;
  for (const Lane<T>& lane : lanes) {
    for (Index end = 0; end < sweep.distances.columns(); ++end) {
      T& distance = sweep.distances(lane.row, end);
      distance = sweep.unshifted(distance, lane, end);
    }
  }
}

}  // namespace pivotry::paths::elimination::cpu
