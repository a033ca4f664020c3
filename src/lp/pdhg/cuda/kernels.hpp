// The first-order method's kernel, and what it works on.
#pragma once

#include <cstddef>

#include "cuda/backend.hpp"
#include "lp/pdhg/control.hpp"
#include "lp/pdhg/cuda/slices.hpp"

namespace pivotry::lp::pdhg::gpu {

inline constexpr int kMostThreads = 1024;

/// One side, in device memory.
struct Arrays {
  const Slice* slices;
  const std::uint32_t* indices;
  const double* values;
  const Share* shares;
  int pieces;
  Vectors vectors;
};

/// The arrays of Vectors that every step reads.
inline constexpr int kHotVectors = 5;

struct Grid {
  Arrays sides[2];
  /// Each block's part of a check's sums.
  Sums* sums;
  /// In mapped host memory, for the state at the end.
  State* report;

  int blocks;
  int threads;
  /// The most pieces that a block has.
  int most_pieces;
  /// Whether each block keeps its slices and its hot vectors in shared memory for a whole run.
  bool keeps_shares;
  std::size_t shared_bytes;
};

/// Iterations::run(), in one cooperative launch.
void iterate(cuda::Backend& backend, const Grid& grid, const State& state, const Rules& rules);

}  // namespace pivotry::lp::pdhg::gpu
