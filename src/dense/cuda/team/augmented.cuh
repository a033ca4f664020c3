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
    int places[kStripWidth];
  };

  union {
    Search search;
    Triangle triangle;
  };

  __device__ static Shared& get() { return *cuda::dynamic_shared<Shared>(); }
};

/// After Shared come so many bytes for a kernel's own state. Functions that need every register
/// find their arguments there, so that their callers have nothing to keep in registers.
inline constexpr int kStateBytes = 512;

template <class State, class W>
__device__ State& shared_state() {
  static_assert(sizeof(State) <= kStateBytes);
  return *reinterpret_cast<State*>(&Shared<W>::get() + 1);
}

/// Where the rest of shared memory starts.
template <class W>
inline constexpr int kFixedBytes = sizeof(Shared<W>) + kStateBytes;

template <class U, class W>
__device__ U* shared_rest() {
  return reinterpret_cast<U*>(cuda::dynamic_shared<char>() + kFixedBytes<W>);
}

/// Row-major, in shared or in global memory. Rows never move: an exchange changes their places.
template <class W>
struct Augmented {
  W* data;
  int row_bytes;
  int order;
  /// If not, row k is in place k.
  bool has_places;

  __device__ static Augmented of(W* data, int stride, int order, bool has_places = false) {
    return {data, stride * static_cast<int>(sizeof(W)), order, has_places};
  }

  /// Where each row of P·A lies. They start the rest of shared memory.
  __device__ static std::uint16_t* places() { return shared_rest<std::uint16_t, W>(); }
  [[nodiscard]] __device__ int place(int k) const { return has_places ? places()[k] : k; }
  [[nodiscard]] __device__ W* stored(int place) const { return skip(data, place, row_bytes); }
  [[nodiscard]] __device__ W* operator[](int k) const { return stored(place(k)); }
};

}  // namespace pivotry::dense::team
