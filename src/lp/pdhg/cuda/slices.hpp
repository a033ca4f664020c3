// The GPU's layout of the columns or of the rows. A slice is a warp's work: a few lines of about
// one length with a power of two of lanes each, or a piece of one long line. Its entries lie lane
// by lane, so that a warp reads whole sectors and has no branch.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "lp/pdhg/problem.hpp"

namespace pivotry::lp::pdhg::gpu {

inline constexpr int kLanes = 32;

struct alignas(16) Slice {
  /// Its entries are in these steps, of kLanes each.
  std::uint32_t first_step;
  int steps;
  int first_line;
  /// The lines that it finishes, which for a piece is none.
  std::uint8_t lines;
  std::uint8_t log_lanes;
  /// For the first piece of a line, how many there are.
  std::uint16_t pieces;
};

/// Where a block's work starts. It ends where the next one's starts.
struct Share {
  int first_slice;
  int first_line;
  std::uint32_t first_step;
};

struct Slices {
  /// For so many blocks, of so many warps.
  Slices(const Lines& lines, int blocks, int warps);

  std::vector<Slice> slices;
  /// The pieces come first, and a line's are all in one block.
  int pieces = 0;
  std::vector<Share> shares;
  Index entries = 0;
  std::unique_ptr<std::uint32_t[]> indices;
  std::unique_ptr<double[]> values;
};

}  // namespace pivotry::lp::pdhg::gpu
