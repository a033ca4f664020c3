// The ways to form a round's min-plus product, and the choice of the fastest that is exact.
//
// The product min over k of (column[k][i] + row[k][j]) reads only the round's snapshots. So it can
// use whatever arithmetic their extents allow, round by round, while the matrix keeps its own type.
#pragma once

#include <cstdint>

#include "paths/floyd/extent.hpp"

namespace pivotry::paths {

/// All but `careful` need every sum of paths to lie strictly between kTooLow and kTooFar.
enum class Arithmetic : std::uint8_t {
  code16,    ///< Unsigned 16-bit Codes.
  code32,    ///< Unsigned 32-bit Codes.
  positive,  ///< T's own sums, of entries without a sign bit. They order as unsigned integers do.
  plain,     ///< Floating point's own sums, of any sign.
  careful,   ///< join().
};

/// Whole numbers as unsigned codes, ((value − least) << shift), with the pivot's place in the round
/// in the low bits of a column's code. The smallest sum of codes then gives both the shortest
/// length and the first pivot to reach it. kNoPath has the largest code with a clear top bit. So no
/// sum wraps, and only a sum below that code is a path.
template <class T>
struct Codes {
  T least_in_columns = 0;
  T least_in_rows = 0;
  int shift = 0;  ///< 0 if no pivot is recorded.

  template <class Code>
  static constexpr Code kNone = std::numeric_limits<Code>::max() / 2;

  template <class Code>
  [[nodiscard]] PIVOTRY_HOST_DEVICE Code of_column(T value, int place) const {
    if (value == kNoPath<T>) return kNone<Code>;
    const auto above = static_cast<std::uint32_t>(value - least_in_columns);
    return static_cast<Code>(above << shift | (shift != 0 ? place : 0));
  }
  template <class Code>
  [[nodiscard]] PIVOTRY_HOST_DEVICE Code of_row(T value) const {
    if (value == kNoPath<T>) return kNone<Code>;
    return static_cast<Code>(static_cast<std::uint32_t>(value - least_in_rows) << shift);
  }
  /// These two take a sum of codes that is below kNone.
  [[nodiscard]] PIVOTRY_HOST_DEVICE T length(std::uint32_t sum) const {
    return (least_in_columns + least_in_rows) + static_cast<T>(sum >> shift);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int place(std::uint32_t sum) const {
    return static_cast<int>(sum & ((1U << shift) - 1));
  }
};

template <class T>
struct Plan {
  Arithmetic arithmetic = Arithmetic::careful;
  Codes<T> codes = {};  ///< For code16 and code32.
};

/// The fastest exact plan for snapshots of these extents, neither of them empty. `places` is the
/// number of pivots to tell apart, or 1. Without `narrow`, nothing is added in fewer bits than T
/// has, and floating point is added as such.
template <class T>
Plan<T> choose_plan(const Extent<T>& columns, const Extent<T>& rows, Index places, bool narrow);

}  // namespace pivotry::paths
