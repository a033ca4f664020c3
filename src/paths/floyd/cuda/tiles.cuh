// Which tile of the matrix each block of a part of the update takes.
#pragma once

#include "core/block.hpp"
#include "paths/floyd/steps.hpp"

namespace pivotry::paths::gpu {

/// The tiles along one axis, counted cyclically from the band that holds the next round's pivots.
struct Axis {
  int tiles;
  int band_first;
  int band_size;

  Axis(Index n, Range next, int tile_size)
      : tiles(static_cast<int>(core::divide_up(n, tile_size))),
        band_first(static_cast<int>(next.first / tile_size)),
        band_size(next.empty()
                      ? 0
                      : static_cast<int>(core::divide_up(next.last, tile_size)) - band_first) {}

  [[nodiscard]] __host__ __device__ int outside() const { return tiles - band_size; }
  [[nodiscard]] __device__ int tile(int from_band) const {
    const int ahead = band_first + from_band;
    return ahead < tiles ? ahead : ahead - tiles;
  }
};

struct Tile {
  int row;
  int column;
};

struct TileSet {
  Part part;
  Axis down;
  Axis across;

  [[nodiscard]] Index size() const {
    const Index rest = Index{down.outside()} * across.outside();
    return part == Part::rest ? rest : Index{down.tiles} * across.tiles - rest;
  }

  /// The cross is the band of rows, and then what that leaves of the band of columns.
  __device__ Tile operator[](int index) const {
    const auto in_rectangle = [&](int top, int left, int width) {
      return Tile{down.tile(top + index / width), across.tile(left + index % width)};
    };
    if (part == Part::rest) return in_rectangle(down.band_size, across.band_size, across.outside());
    if (index < down.band_size * across.tiles) return in_rectangle(0, 0, across.tiles);
    index -= down.band_size * across.tiles;
    return in_rectangle(down.band_size, 0, across.band_size);
  }
};

}  // namespace pivotry::paths::gpu
