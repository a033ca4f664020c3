// xᵀ·y for tall blocks. A thread block takes one square of the result, and every so many tiles of
// rows. It transposes a tile of each block into shared memory, and each warp multiplies a patch of
// the first by all of the second.
#include <algorithm>

#include "cuda/launch.cuh"
#include "gf2/matrix/cuda/kernels.hpp"
#include "gf2/matrix/cuda/patch.cuh"
#include "gf2/matrix/cuda/words.cuh"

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

// The squares of the result that are computed. In xᵀ·x, which has at most two on a side, the one
// above the diagonal is the mirror image of the one below.
struct Squares {
  int down;
  int across;
  bool symmetric;

  [[nodiscard]] __host__ __device__ int count() const {
    return symmetric ? 2 * down - 1 : down * across;
  }
  [[nodiscard]] __device__ int x_word(int square) const {
    return (symmetric ? (square + 1) / 2 : square % down) * kSquareWords;
  }
  [[nodiscard]] __device__ int y_word(int square) const {
    return square / (symmetric ? 2 : down) * kSquareWords;
  }
};

// A warp's patch of a square is four of its bands.
__device__ int own_band(int slot) {
  return 4 * cuda::warp_id() + slot;
}

__device__ int own_column(int slot) {
  return Square::column(own_band(slot), Patch::row(0));
}

__device__ __forceinline__ Patch own_patch(const Square& square) {
  Patch patch;
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) {
    patch.slots[slot] = square.bands[own_band(slot)][cuda::lane_id()];
  }
  return patch;
}

// The block's patches make up a square. Gives each warp its patch of the transpose.
__device__ Patch mirrored(const Patch& own, Square* scratch) {
  auto* const rows = reinterpret_cast<Word(*)[kSquareWords]>(scratch + 1);
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) rows[own_column(slot)][Patch::word()] = own.slots[slot];
  __syncthreads();
  if (threadIdx.x < 64) {
    fill_squares(scratch,
                 [&](int r, int i, int half) { return half_word(rows[32 * r + i], half); });
  }
  __syncthreads();
  return own_patch(*scratch);
}

__device__ void deliver(const Patch& own, Rows<Word> sum, int x_word, int y_word) {
  const int word = y_word + Patch::word();
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) {
    const int row = x_word * kWordBits + own_column(slot);
    if (row < sum.count && word < sum.block.columns)
      add_atomically(sum[row][word], own.slots[slot]);
  }
}

template <BitProduct kProduct>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    inner(ConstWords x, ConstWords y, Rows<Word> sum, Squares squares) {
  const int block = static_cast<int>(blockIdx.x);
  const int x_word = squares.x_word(block % squares.count());
  const int y_word = squares.y_word(block % squares.count());
  const int sharers = static_cast<int>(gridDim.x) / squares.count();
  const bool twins = squares.symmetric && x_word == y_word;
  auto* const x_tile = cuda::dynamic_shared<Square>();
  Square* const y_tile = twins ? x_tile : x_tile + kDepth;

  Patch own{};
  for (Index tile = block / squares.count(); tile * kTileRows < x.rows; tile += sharers) {
    load_tile(x_tile, x, tile * kTileRows, x_word);
    if (!twins) load_tile(y_tile, y, tile * kTileRows, y_word);
    __syncthreads();
    Patch columns[kDepth];
#pragma unroll
    for (int k = 0; k < kDepth; ++k) columns[k] = own_patch(x_tile[k]);
    add_product<kProduct>(own, columns, y_tile);
    __syncthreads();
  }
  deliver(own, sum, x_word, y_word);
  if (squares.symmetric && !twins) deliver(mirrored(own, x_tile), sum, y_word, x_word);
}

}  // namespace

void add_inner(cuda::Backend& backend, BitProduct product, ConstWords x, ConstWords y,
               Rows<Word> sum) {
  const Squares squares{.down = static_cast<int>(core::divide_up(x.columns, kSquareWords)),
                        .across = static_cast<int>(core::divide_up(y.columns, kSquareWords)),
                        .symmetric = x.data == y.data && x.columns == y.columns};
  const Index sharers = std::min<Index>(
      core::divide_up(x.rows, kTileRows),
      std::max(1, kBlocksPerMultiprocessor * backend.limits().multiprocessors / squares.count()));
  const int tiles = squares.symmetric && squares.count() == 1 ? 1 : 2;
  cuda::launch(
      backend, "inner",
      product == BitProduct::counting ? inner<BitProduct::counting> : inner<BitProduct::masking>,
      {sharers * squares.count(), kThreads, sizeof(Square) * kDepth * tiles}, x, y, sum, squares);
}

}  // namespace pivotry::gf2::gpu
