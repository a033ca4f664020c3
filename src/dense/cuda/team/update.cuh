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

template <class W, int kAcross>
class Tile {
  static constexpr int kEach = Packet<W>::kSize;
  static constexpr int kDown = kEach;

 public:
  __device__ __forceinline__ static void update(const Augmented<W>& m, const Update& update,
                                                int top, int left) {
    Tile tile(m, update, top);
    tile.for_each_packet(kRows, left, [](Packet<W> place, gpu::Accumulator<W>& sums, int first) {
#pragma unroll
      for (int e = 0; e < kEach; ++e) sums.set(first + e, place.at[e]);
    });
    if (update.is_upper && left < top + kRows) tile.clear_diagonal(top - left);
#pragma unroll 1
    for (int k = update.depth.first; k < update.depth.last; k += 4 * kEach)
      tile.subtract(k, left + update.shift);
    tile.for_each_packet(update.rows.last - top, left,
                         [](Packet<W>& place, gpu::Accumulator<W>& sums, int first) {
                           Packet<W> packet;
#pragma unroll
                           for (int e = 0; e < kEach; ++e) packet.at[e] = sums.get(first + e);
                           place = packet;
                         });
  }

 private:
  static constexpr int kRows = 16 * kDown;

  // Past the last row, that one is read again.
  __device__ __forceinline__ Tile(const Augmented<W>& m, const Update& update, int top) : m_(m) {
#pragma unroll
    for (int h = 0; h < 2 * kDown; ++h)
      places_[h] = m.place(min(top + 8 * h + g(), update.rows.last - 1));
  }

  __device__ static int g() { return cuda::lane_id() / 4; }
  __device__ static int t() { return cuda::lane_id() % 4; }
  // The product's columns are in the order that puts four lanes' packets side by side.
  __device__ static int column_of(int index) {
    return kEach == 2 ? index : index / 2 + index % 2 * 4;
  }
  [[nodiscard]] __device__ W* row(int h) const { return m_.stored(places_[h]); }

  // Calls visit(packet in memory, its sums, their first entry).
  template <class Visit>
  __device__ __forceinline__ void for_each_packet(int height, int left, Visit visit) {
#pragma unroll
    for (int h = 0; h < 2 * kDown; ++h) {
      if (height < kRows && 8 * h + g() >= height) continue;
      W* const first = row(h) + left + column_of(2 * t());
#pragma unroll
      for (int at = 0; at < 2 * kAcross; at += kEach)
        visit(Packet<W>::of(first + 4 * at), sums_[h / 2][at / 2], h % 2 * 2 + at % 2);
    }
  }

  // Row i meets it in column i + offset.
  __device__ __forceinline__ void clear_diagonal(int offset) {
#pragma unroll
    for (int at = 0; at < kDown * kAcross * 4; ++at) {
      const int e = at % 4;
      const int down = at / 4 % kDown;
      const int across = at / 4 / kDown;
      if (16 * down + 8 * (e / 2) + g() + offset == 8 * across + column_of(2 * t() + e % 2))
        sums_[down][across].set(e, W(0));
    }
  }

  // Past the order, the left factor's zeros meet the last row again.
  __device__ __forceinline__ void subtract(int first, int right_column) {
    const int k = first + kEach * t();
    Packet<W> left[2 * kDown];
    W right[kEach][kAcross];
#pragma unroll
    for (int h = 0; h < 2 * kDown; ++h) left[h] = Packet<W>::of(row(h) + k);
#pragma unroll
    for (int e = 0; e < kEach; ++e) {
      const W* const from = m_[min(k + e, m_.order - 1)] + right_column + column_of(g());
#pragma unroll
      for (int across = 0; across < kAcross; ++across) right[e][across] = from[8 * across];
    }
#pragma unroll
    for (int at = 0; at < kEach * kAcross; ++at) {
      const int e = at / kAcross;
#pragma unroll
      for (int down = 0; down < kDown; ++down)
        sums_[down][at % kAcross].multiply_add(left[2 * down].at[e], left[2 * down + 1].at[e],
                                               core::negate(right[e][at % kAcross]));
    }
  }

  const Augmented<W>& m_;
  int places_[2 * kDown];
  gpu::Accumulator<W> sums_[kDown][kAcross];
};

template <class W>
inline constexpr int kTileRows = 16 * Packet<W>::kSize;
/// A wider tile would spill its registers.
inline constexpr int kTileColumns = 24;

/// Takes the widest tile that the columns fill.
template <class W, int kAcross = kTileColumns / 8>
__device__ __forceinline__ void update_tile(const Augmented<W>& m, const Update& update, int top,
                                            int left) {
  if constexpr (kAcross > 1) {
    if (update.columns.last - left < 8 * kAcross)
      return update_tile<W, kAcross - 1>(m, update, top, left);
  }
  Tile<W, kAcross>::update(m, update, top, left);
}

/// For `all` the team or else one block, whose barrier it ends with. Tiles are taken down bands of
/// four, so that neighbouring warps share both factors.
template <class W>
__device__ __noinline__ void update(const Team* const all, const Augmented<W>& matrix,
                                    const Update update) {
  const Team team = all == nullptr ? Team() : *all;
  const Augmented<W> m = matrix;
  constexpr int kBand = 4;
  const int down = (update.rows.size() + kTileRows<W> - 1) / kTileRows<W>;
  const int across = (update.columns.size() + kTileColumns - 1) / kTileColumns;
  int tile = team.warp();
  for (int band = 0; band < down; band += kBand) {
    const int height = min(kBand, down - band);
    const int first_row = update.rows.first + band * kTileRows<W>;
    const int skipped =
        update.is_upper ? max(0, first_row - update.columns.first) / kTileColumns : 0;
    const int tiles = height * (across - skipped);
    for (; tile < tiles; tile += team.warps()) {
      const int column = height == 3 ? tile / 3 : tile >> (height / 2);
      const int top = first_row + (tile - column * height) * kTileRows<W>;
      const int left = update.columns.first + (skipped + column) * kTileColumns;
      if (update.is_upper && left + kTileColumns <= top) continue;
      // A dominant diagonal would be rounded at each term, so its terms are summed apart.
      const int i = top + cuda::lane_id();
      const bool has_diagonal = update.is_upper && i < min(top + kTileRows<W>, update.rows.last) &&
                                i >= left && i < left + kTileColumns;
      const double diagonal = has_diagonal ? core::real_part(m.stored(i)[i]) : 0;
      __syncwarp();
      update_tile(m, update, top, left);
      __syncwarp();
      if (has_diagonal) m.stored(i)[i] = core::add(m.stored(i)[i], W(diagonal));
    }
    tile -= tiles;
  }
  team.sync();
}

}  // namespace pivotry::dense::team
