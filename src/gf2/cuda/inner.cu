// xᵀ·y for tall blocks. A thread block takes one square of the result, and every so many tiles of
// rows. It transposes a tile of each block into shared memory, and each warp multiplies a patch of
// the first by all of the second.
#include <algorithm>

#include "cuda/launch.cuh"
#include "gf2/cuda/kernels.hpp"
#include "gf2/cuda/patch.cuh"
#include "gf2/cuda/words.cuh"

namespace pivotry::gf2::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kDepth = 4;
constexpr int kTileRows = kDepth * kSquareBits;
constexpr int kBlocksPerMultiprocessor = 2;

// A sum does not mind the order of the rows, so they are taken in the one that coalesces.
__device__ __forceinline__ void load_tile(Square* squares, ConstWords block, Index first_row,
                                          int first_word) {
  const Word* const corner = &block(first_row, first_word);
  const int words = static_cast<int>(block.columns);
  const int rows = static_cast<int>(core::Range{first_row, block.rows}.head(kTileRows).size());
  fill_squares(squares, [&](int r, int i, int half) {
    const int row = 32 * i + r;
    return row < rows && first_word + half / 2 < words ? half_word(corner + row * words, half) : 0;
  });
}

template <bool kPortable>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    inner(ConstWords x, ConstWords y, Rows<Word> sum, int x_squares, int y_squares) {
  const int block = static_cast<int>(blockIdx.x);
  const int x_word = block % x_squares * kSquareWords;
  const int y_word = block / x_squares % y_squares * kSquareWords;
  const int sharers = static_cast<int>(gridDim.x) / (x_squares * y_squares);
  const bool twins = x.data == y.data && x_word == y_word;
  auto* const x_tile = cuda::dynamic_shared<Square>();
  Square* const y_tile = twins ? x_tile : x_tile + kDepth;
  const int first_band = 4 * cuda::warp_id();

  Patch own{};
  for (Index tile = block / (x_squares * y_squares); tile * kTileRows < x.rows; tile += sharers) {
    load_tile(x_tile, x, tile * kTileRows, x_word);
    if (!twins) load_tile(y_tile, y, tile * kTileRows, y_word);
    __syncthreads();
    Patch columns[kDepth];
#pragma unroll
    for (int i = 0; i < 4 * kDepth; ++i) {
      columns[i / 4].slots[i % 4] = x_tile[i / 4].bands[first_band + i % 4][cuda::lane_id()];
    }
    add_product<kPortable>(own, columns, y_tile);
    __syncthreads();
  }

  const int word = y_word + Patch::word();
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) {
    const int row = x_word * kWordBits + Square::column(first_band + slot, Patch::row(0));
    if (row < sum.count && word < y.columns) add_atomically(sum[row][word], own.slots[slot]);
  }
}

}  // namespace

void add_inner(cuda::Backend& backend, ConstWords x, ConstWords y, Rows<Word> sum) {
  const auto x_squares = static_cast<int>(core::divide_up(x.columns, kSquareWords));
  const auto y_squares = static_cast<int>(core::divide_up(y.columns, kSquareWords));
  const int squares = x_squares * y_squares;
  const Index sharers = std::min<Index>(
      core::divide_up(x.rows, kTileRows),
      std::max(1, kBlocksPerMultiprocessor * backend.limits().multiprocessors / squares));
  const int tiles = x.data == y.data && squares == 1 ? 1 : 2;
  cuda::launch(backend, "inner", backend.portable_kernels() ? inner<true> : inner<false>,
               {sharers * squares, kThreads, sizeof(Square) * kDepth * tiles}, x, y, sum, x_squares,
               y_squares);
}

}  // namespace pivotry::gf2::gpu
