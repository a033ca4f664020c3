// One direction of a sparse product, laid out for gathering.
//
// The indices are cut into windows, so that what is gathered from stays in cache, and the lines
// into chunks. A piece is a bounded run of one line's entries in one window. Within a window and a
// chunk, pieces of equal length stand side by side in slices, in the order of their lines, so that
// nothing is padded or branched on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/pattern.hpp"

namespace pivotry::gf2 {

struct Slicing {
  int height;   ///< The most pieces in a slice, below 2⁸.
  int longest;  ///< The most entries in a piece, below 2¹².
  Index window;
  Index chunk_lines;
  Index chunk_entries;
};

/// From `first` on, the data holds the line of each piece, then the first index of each, then the
/// second, and so on.
class Slice {
 public:
  Slice() = default;
  Slice(Index first, Index height, Index length) : bits_(first << 20 | height << 12 | length) {}

  [[nodiscard]] PIVOTRY_HOST_DEVICE Index first() const { return bits_ >> 20; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int height() const {
    return static_cast<int>(bits_ >> 12 & 0xff);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int length() const { return static_cast<int>(bits_ & 0xfff); }

 private:
  Index bits_ = 0;
};

/// A line or an index is left out if its mark is not 0. An empty span marks none.
struct Marks {
  std::span<const std::uint16_t> lines = {};
  std::span<const std::uint16_t> indices = {};
};

struct Slices {
  core::Buffer<Slice> slices;
  core::Buffer<std::uint32_t> data;
  /// Where the slices of each window and chunk start, at window · chunks + chunk, and then their
  /// count. Different chunks have different lines.
  std::vector<Index> groups = {0};
  Index chunks = 0;

  [[nodiscard]] Index count() const { return groups.back(); }
};

/// About what the slices of this many of the lines' entries take, were these spread evenly.
[[nodiscard]] double slices_bytes(const core::Lines& lines, Index entries, const Slicing& slicing);

[[nodiscard]] Slices make_slices(core::Backend& backend, const core::Lines& lines,
                                 const Marks& left_out, const Slicing& slicing);

}  // namespace pivotry::gf2
