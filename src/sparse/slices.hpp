// The layout that the CPU and the GPU both multiply by: sliced ELLPACK with sorted rows, or
// SELL-C-σ, in which a long row also takes several lanes. Kreutzer, Hager, Wellein, Fehske and
// Bishop, SIAM Journal on Scientific Computing 36(5), 2014.
//
// A slice is a table of indices and values, 32 lanes wide and stored step by step, so that a warp
// reads it in whole cache lines. It holds 32 short rows, or fewer longer ones, whose entries are
// dealt in turn to 2, 4, … or 32 neighbouring lanes. A row too long even for a whole slice is split
// into pieces of a slice each.
//
// The layout fixes the order of every sum. A lane adds its rounded products from the first step to
// the last, and then the upper half of a row's lanes is added to the lower until one is left. The
// sums of a split row's pieces are dealt to 32 lanes and added in the same way.
#pragma once

#include <cstdint>

#include "core/block.hpp"

namespace pivotry::sparse {

inline constexpr int kLanes = 32;
/// No row or column of a valid pattern has this number.
inline constexpr std::uint32_t kNone = 0xffffffff;

/// Aligned so that a kernel reads it in one load.
struct alignas(16) Slice {
  Index first_slot = 0;
  int steps = 0;
  int lanes_per_row = kLanes;
};

struct SplitRow {
  Index row = 0;
  core::Range pieces;
};

/// A borrowed matrix in a back end's memory.
template <class T>
struct Sliced {
  Index slice_count = 0;
  Index piece_count = 0;  ///< The pieces are the first slices.
  Index split_row_count = 0;
  const Slice* slices = nullptr;
  const SplitRow* split_rows = nullptr;
  /// For each lane of each slice, the row that it is the first lane of, or else kNone.
  const std::uint32_t* rows = nullptr;
  /// For each slot. Padding has kNone and 0, and reads nothing from x, since 0·∞ is NaN.
  const std::uint32_t* indices = nullptr;
  const T* values = nullptr;
};

/// One column of a dense matrix.
template <class T>
struct Column {
  T* data = nullptr;
  std::uint32_t stride = 1;

  PIVOTRY_HOST_DEVICE T& operator[](Index row) const { return data[row * stride]; }
};

}  // namespace pivotry::sparse
