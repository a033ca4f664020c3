// A team's matrix product, on the tensor cores. A warp takes a tile, and loads its operands
// straight into registers: the cache does what a copy in shared memory would, with no barrier.
#pragma once

#include "dense/cuda/accumulator.cuh"
#include "dense/cuda/team/augmented.cuh"

namespace pivotry::dense::team {

/// M(rows, columns) −= M(rows, depth) · M(depth, columns + shift). The depth starts at a multiple
/// of kGrain, and ends at one or at the order.
struct Update {
  Indices rows;
  Indices columns;
  Indices depth;
  /// Whether what lies below the diagonal is of no use.
  bool is_upper = false;
  int shift = 0;
};

template <class W>
class Tile {
  static constexpr int kEach = Packet<W>::kSize;
  static constexpr int kDown = kEach;
  static constexpr int kAcross = 4;

 public:
  static constexpr int kRows = 16 * kDown;
  static constexpr int kColumns = 8 * kAcross;

  __device__ __forceinline__ static void update(const Augmented<W>& m, const Update& update,
                                                int top, int left) {
    Tile tile(m, update, top, left);
    tile.load();
#pragma unroll 1
    for (int k = update.depth.first; k < update.depth.last; k += 4 * kEach) tile.subtract(k);
    tile.store();
  }

 private:
  __device__ __forceinline__ Tile(const Augmented<W>& m, const Update& update, int top, int left)
      : m_(m),
        height_(update.rows.last - top),
        width_(update.columns.last - left),
        left_(left),
        right_factor_(left + update.shift + column_of(g())) {
#pragma unroll
    for (int h = 0; h < 2 * kDown; ++h) rows_[h] = m[top + min(8 * h + g(), height_ - 1)];
  }

  __device__ static int g() { return cuda::lane_id() / 4; }
  __device__ static int t() { return cuda::lane_id() % 4; }
  // The product's columns are in the order that puts four lanes' packets side by side.
  __device__ static int column_of(int index) {
    return kEach == 2 ? index : index / 2 + index % 2 * 4;
  }

  // Calls visit(packet in memory, its row, its sums, their first entry).
  template <class Visit>
  __device__ __forceinline__ void for_each_packet(Visit visit) {
#pragma unroll
    for (int across = 0; across < kAcross; ++across) {
#pragma unroll
      for (int h = 0; h < 2 * kDown; ++h) {
#pragma unroll
        for (int e = 0; e < 2; e += kEach) {
          visit(rows_[h] + left_ + 8 * across + column_of(2 * t() + e),
                8 * across < width_ && 8 * h + g() < height_, sums_[h / 2][across], h % 2 * 2 + e);
        }
      }
    }
  }

  __device__ __forceinline__ void load() {
    for_each_packet([](W* place, bool is_inside, gpu::Accumulator<W>& sums, int first) {
      if (!is_inside) return;
      const Packet<W> packet = Packet<W>::of(place);
#pragma unroll
      for (int e = 0; e < kEach; ++e) sums.set(first + e, packet.at[e]);
    });
  }

  __device__ __forceinline__ void store() {
    for_each_packet([](W* place, bool is_inside, gpu::Accumulator<W>& sums, int first) {
      Packet<W> packet;
#pragma unroll
      for (int e = 0; e < kEach; ++e) packet.at[e] = sums.get(first + e);
      if (is_inside) Packet<W>::of(place) = packet;
    });
  }

  // Past the order, the left factor's zeros meet the last row again.
  __device__ __forceinline__ void subtract(int first) {
    const int k = first + kEach * t();
    Packet<W> left[2 * kDown];
    W right[kEach][kAcross];
#pragma unroll
    for (int h = 0; h < 2 * kDown; ++h) left[h] = Packet<W>::of(rows_[h] + k);
#pragma unroll
    for (int e = 0; e < kEach; ++e) {
      const W* const row = m_[min(k + e, m_.order - 1)] + right_factor_;
#pragma unroll
      for (int across = 0; across < kAcross; ++across)
        if (8 * across < width_) right[e][across] = row[8 * across];
    }
#pragma unroll
    for (int across = 0; across < kAcross; ++across) {
      if (8 * across >= width_) break;
#pragma unroll
      for (int e = 0; e < kEach; ++e) {
#pragma unroll
        for (int down = 0; down < kDown; ++down) {
          sums_[down][across].multiply_add(left[2 * down].at[e], left[2 * down + 1].at[e],
                                           core::negate(right[e][across]));
        }
      }
    }
  }

  const Augmented<W>& m_;
  int height_;
  int width_;
  int left_;
  int right_factor_;
  W* rows_[2 * kDown];
  gpu::Accumulator<W> sums_[kDown][kAcross] = {};
};

/// For `all` the team or else one block, whose barrier it ends with. Tiles are taken down bands of
/// four, so that neighbouring warps share both factors.
template <class W>
__device__ __noinline__ void update(const Team* const all, const Augmented<W>& matrix,
                                    const Update update) {
  const Team team = all == nullptr ? Team() : *all;
  const Augmented<W> m = matrix;
  constexpr int kBand = 4;
  const int down = (update.rows.size() + Tile<W>::kRows - 1) / Tile<W>::kRows;
  const int across = (update.columns.size() + Tile<W>::kColumns - 1) / Tile<W>::kColumns;
  int tile = team.warp();
  for (int band = 0; band < down; band += kBand) {
    const int height = min(kBand, down - band);
    const int first_row = update.rows.first + band * Tile<W>::kRows;
    const int skipped =
        update.is_upper ? max(0, first_row - update.columns.first) / Tile<W>::kColumns : 0;
    const int tiles = height * (across - skipped);
    for (; tile < tiles; tile += team.warps()) {
      const int column = height == 3 ? tile / 3 : tile >> (height / 2);
      const int top = first_row + (tile - column * height) * Tile<W>::kRows;
      const int left = update.columns.first + (skipped + column) * Tile<W>::kColumns;
      if (!update.is_upper || left + Tile<W>::kColumns > top) Tile<W>::update(m, update, top, left);
    }
    tile -= tiles;
  }
  team.sync();
}

}  // namespace pivotry::dense::team
