// The passes that move entries: copies, transposition, and the exchanges of rows and columns.
#include <algorithm>

#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "dense/cuda/native.cuh"
#include "dense/cuda/passes.hpp"
#include "dense/cuda/row_move.cuh"

namespace pivotry::dense::gpu {
namespace {

using cuda::kWarpSize;

constexpr int kTileWarps = 4;
constexpr int kTileThreads = kTileWarps * kWarpSize;
constexpr int kPerThread = kWarpSize / kTileWarps;

template <class T>
using Tile = T[kWarpSize][kWarpSize + 1];

// A 32 × 32 tile's corner in its matrix.
struct Corner {
  Index row;
  Index column;
};

__device__ Corner corner_of_block(Index columns) {
  const auto across = static_cast<unsigned>(core::divide_up(columns, kWarpSize));
  return {Index{blockIdx.x / across} * kWarpSize, Index{blockIdx.x % across} * kWarpSize};
}

// Calls visit(i, row, column) for this thread's entries of a tile, with lanes along memory.
template <class Visit>
__device__ void sweep(bool transposed, Visit visit) {
#pragma unroll
  for (int i = 0; i < kPerThread; ++i) {
    const int line = i * kTileWarps + cuda::warp_id();
    visit(i, transposed ? cuda::lane_id() : line, transposed ? line : cuda::lane_id());
  }
}

template <class T>
__device__ void read_tile(const Scaled<T>& from, const int* order, Corner corner, Tile<T>& tile) {
  T entries[kPerThread];
  int exponents[kPerThread];
  sweep(from.matrix.transposed, [&](int i, int down, int across) {
    // Past the edge, the last entry is read again.
    const Index row = min(corner.row + down, from.matrix.rows() - 1);
    const Index column = min(corner.column + across, from.matrix.columns() - 1);
    const Index source = order != nullptr ? order[row] : row;
    entries[i] = from.matrix(source, column);
    exponents[i] = from.scaling.exponent(source, column);
  });
  sweep(from.matrix.transposed, [&](int i, int down, int across) {
    tile[down][across] = core::times_power_of_two(entries[i], exponents[i]);
  });
}

template <class T>
__device__ void write_tile(const Tile<T>& tile, Corner corner, const Operand<T>& to) {
  sweep(to.transposed, [&](int /*i*/, int down, int across) {
    if (corner.row + down < to.rows() && corner.column + across < to.columns()) {
      to(corner.row + down, corner.column + across) = tile[down][across];
    }
  });
}

template <class T>
__global__ void __launch_bounds__(kTileThreads)
    copy_tiles(const Scaled<T> from, const int* order, const Operand<T> to) {
  __shared__ Tile<T> tile;
  const Corner corner = corner_of_block(to.columns());
  read_tile(from, order, corner, tile);
  __syncthreads();
  write_tile(tile, corner, to);
}

// A block on or above the diagonal swaps its tile with the mirror image.
template <class T>
__global__ void __launch_bounds__(kTileThreads)
    transpose_tiles(const Block<T> square, const Scaling scaling) {
  __shared__ Tile<T> tiles[2];
  const Corner corner = corner_of_block(square.columns);
  if (corner.row > corner.column) return;
  const Corner mirror{corner.column, corner.row};
  read_tile<T>({{square, true}, scaling}, nullptr, corner, tiles[0]);
  read_tile<T>({{square, true}, scaling}, nullptr, mirror, tiles[1]);
  __syncthreads();
  write_tile(tiles[0], corner, {square});
  if (corner.row != corner.column) write_tile(tiles[1], mirror, {square});
}

constexpr int kMoveWarps = 4;
constexpr int kMoveBatch = 8;
constexpr int kMoveColumns = kMoveBatch * kWarpSize;

// A warp makes one step's move in `span` columns.
template <class T>
__global__ void __launch_bounds__(kMoveWarps* kWarpSize)
    move_pivot_rows(const Block<T> a, const Range panel, const Pivot<T>* pivots,
                    const Block<T> pivot_rows, const int span) {
  const int steps = static_cast<int>(panel.size());
  const int task = static_cast<int>(blockIdx.x) * kMoveWarps + cuda::warp_id();
  const int step = task % steps;
  const Range columns = Range{Index{task / steps} * span, a.columns}.head(span);
  if (columns.empty()) return;
  const RowMove move = trace_move(pivots + panel.first, static_cast<int>(panel.first), steps, step);
  for (Index first = columns.first; first < columns.last; first += kMoveColumns) {
    make_move<kMoveBatch>(a, move, &pivot_rows(step, 0), static_cast<int>(columns.last - first),
                          [first](int place) { return first + place; });
  }
}

// A block takes a row at a time through shared memory, or through its row of the scratch if given
// one.
template <class T>
__global__ void __launch_bounds__(1024)
    reorder_within_rows(const Block<T> a, const int* order, const Scaling scaling,
                        const Block<T> scratch, int* overflowed) {
  constexpr int kBatch = 32 / sizeof(T) * 2;
  T* const before = scratch.empty() ? cuda::dynamic_shared<T>() : &scratch(blockIdx.x, 0);
  const int columns = static_cast<int>(a.columns);
  const int threads = static_cast<int>(blockDim.x);
  bool finite = true;
  for (Index row = blockIdx.x; row < a.rows; row += gridDim.x) {
    for (int first = static_cast<int>(threadIdx.x); first < columns; first += kBatch * threads) {
      T entries[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; ++i) entries[i] = a(row, min(first + i * threads, columns - 1));
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        if (first + i * threads < columns) before[first + i * threads] = entries[i];
      }
    }
    __syncthreads();
    for (int first = static_cast<int>(threadIdx.x); first < columns; first += kBatch * threads) {
      T entries[kBatch];
      int exponents[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const int column = min(first + i * threads, columns - 1);
        entries[i] = before[order[column]];
        exponents[i] = scaling.exponent(row, column);
      }
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const T entry = core::times_power_of_two(entries[i], exponents[i]);
        finite &= core::is_finite(entry);
        if (first + i * threads < columns) a(row, first + i * threads) = entry;
      }
    }
    __syncthreads();
  }
  if (!finite) atomicExch(overflowed, 1);
}

Index tile_count(Index rows, Index columns) {
  return core::divide_up(rows, kWarpSize) * core::divide_up(columns, kWarpSize);
}

}  // namespace

template <class T>
void copy(cuda::Backend& backend, Scaled<T> from, const int* order, Operand<T> to) {
  cuda::launch(backend, "copy_tiles", copy_tiles<Native<T>>,
               {tile_count(to.rows(), to.columns()), kTileThreads}, native(from), order,
               native(to));
}

template <class T>
void transpose(cuda::Backend& backend, Block<T> square, Scaling scaling) {
  cuda::launch(backend, "transpose_tiles", transpose_tiles<Native<T>>,
               {tile_count(square.rows, square.columns), kTileThreads}, native(square), scaling);
}

template <class T>
void extract_pivot_rows(cuda::Backend& backend, Block<T> columns, Range panel,
                        const Pivot<T>* pivots, Block<T> pivot_rows) {
  // Tracing a move takes time, so spans are as long as still gives each multiprocessor 32 warps.
  const Index spans_wanted = core::divide_up(32 * backend.limits().multiprocessors, panel.size());
  const Index span = core::round_up(core::divide_up(columns.columns, spans_wanted), kMoveColumns);
  const Index tasks = panel.size() * core::divide_up(columns.columns, span);
  cuda::launch(backend, "move_pivot_rows", move_pivot_rows<Native<T>>,
               {core::divide_up(tasks, kMoveWarps), kMoveWarps * kWarpSize}, native(columns), panel,
               native(pivots), native(pivot_rows), static_cast<int>(span));
}

template <class T>
void reorder_columns(cuda::Backend& backend, Block<T> a, const int* order, Scaling scaling,
                     Block<T> scratch, int* overflowed) {
  const std::size_t row_bytes = a.columns * sizeof(T);
  const bool shared =
      row_bytes <= static_cast<std::size_t>(backend.limits().shared_bytes_per_block) &&
      !backend.portable_kernels();
  const Index blocks =
      shared ? a.rows : std::min<Index>(scratch.rows, backend.limits().multiprocessors);
  const auto threads =
      static_cast<int>(std::min<Index>(1024, core::round_up(a.columns / 16 + 1, 128)));
  cuda::launch(backend, "reorder_within_rows", reorder_within_rows<Native<T>>,
               {blocks, threads, shared ? row_bytes : 0}, native(a), order, scaling,
               native(shared ? Block<T>{} : scratch), overflowed);
}

#define PIVOTRY_INSTANTIATE(T)                                                                  \
  template void copy(cuda::Backend&, Scaled<T>, const int*, Operand<T>);                        \
  template void transpose(cuda::Backend&, Block<T>, Scaling);                                   \
  template void extract_pivot_rows(cuda::Backend&, Block<T>, Range, const Pivot<T>*, Block<T>); \
  template void reorder_columns(cuda::Backend&, Block<T>, const int*, Scaling, Block<T>, int*);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
