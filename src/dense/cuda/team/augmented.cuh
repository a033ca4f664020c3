// The matrix [A | B] that a team eliminates, and the shared memory that it needs for that.
#pragma once

#include <cstdint>

#include "dense/cuda/pivot_search.cuh"
#include "dense/cuda/team/moderate.cuh"
#include "dense/cuda/team/team.cuh"
#include "pivotry/view.hpp"

namespace pivotry::dense::team {

/// The most columns that are eliminated in registers.
inline constexpr int kStripWidth = 16;
/// Ranges of columns are multiples of this. A is padded to one with columns of zeros.
inline constexpr int kGrain = 8;

__host__ __device__ constexpr int padded(int columns) {
  return (columns + kGrain - 1) / kGrain * kGrain;
}

/// A stride that spreads the rows of a matrix in shared memory over its banks.
template <class W>
__host__ __device__ constexpr int shared_stride(int columns) {
  return padded(columns) + 16 / static_cast<int>(sizeof(W));
}

/// What one instruction loads.
template <class W>
struct alignas(16) Packet {
  static constexpr int kSize = 16 / sizeof(W);
  W at[kSize];

  __device__ static Packet& of(W* first) { return *reinterpret_cast<Packet*>(first); }
};

/// Row-major, in shared or in global memory. Rows never move: an exchange changes their places.
template <class W>
struct Augmented {
  W* data;
  /// In shared memory, where row k of P·A lies. Null if that is k.
  std::uint16_t* places;
  int stride;
  int order;

  [[nodiscard]] __device__ W* stored(int place) const { return data + Index{place} * stride; }
  [[nodiscard]] __device__ W* operator[](int k) const {
    return stored(places == nullptr ? k : places[k]);
  }
};

/// It comes first in a kernel's dynamic shared memory.
template <class W>
struct alignas(16) Shared {
  struct PivotRow {
    /// The pivot itself is there as its reciprocal.
    alignas(16) W entries[kStripWidth];
    int position;
  };
  struct Search {
    PivotRow rows[2];
    gpu::Key keys[kMostThreads / kWarpSize];
  };
  struct Triangle {
    alignas(16) W columns[kStripWidth][kStripWidth];
    W reciprocals[kStripWidth];
  };

  union {
    Search search;
    Triangle triangle;
  };

  __device__ static Shared& get() { return *cuda::dynamic_shared<Shared>(); }
  template <class U>
  __device__ static U* rest() {
    return reinterpret_cast<U*>(&get() + 1);
  }
};

}  // namespace pivotry::dense::team
