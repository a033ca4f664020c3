// Tall blocks times small matrices. A thread block takes 256 columns of the result. It transposes
// their squares of the factors into shared memory once, and its warps then pass patches of rows by.
#include <algorithm>

#include "cuda/launch.cuh"
#include "gf2/matrix/cuda/kernels.hpp"
#include "gf2/matrix/cuda/patch.cuh"

namespace pivotry::gf2::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / cuda::kWarpSize;
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kMostDepth = kMostDenseRows / kSquareBits;

// The terms, cut into 256 bits of x and as many rows of the factor. Unused layers are empty.
struct Layers {
  Term terms[kMostDepth];
  int first_words[kMostDepth] = {};
};

__device__ __forceinline__ Patch load_patch(ConstWords block, Index first_row, int first_word) {
  const int word = first_word + Patch::word();
  Patch patch;
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) {
    const Index row = first_row + Patch::row(slot);
    patch.slots[slot] = row < block.rows && word < block.columns ? block(row, word) : 0;
  }
  return patch;
}

template <BitProduct kProduct, int kDepth>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    combine_layers(Words y, const Word* kept, const __grid_constant__ Layers layers,
                   int y_squares) {
  const int first_word = static_cast<int>(blockIdx.x) % y_squares * kSquareWords;
  auto* const squares = cuda::dynamic_shared<Square>();
  if (threadIdx.x < 64 * kDepth) {
    fill_squares(squares, [&](int r, int i, int half) {
      const Rows<const Word>& factor = layers.terms[r / 8].factor;
      const int row = layers.first_words[r / 8] * kWordBits + r % 8 * 32 + i;
      const bool present = row < factor.count && first_word + half / 2 < y.columns;
      return present ? half_word(factor[row] + first_word, half) : 0;
    });
  }
  __syncthreads();

  const int word = first_word + Patch::word();
  const Word mask = kept != nullptr && word < y.columns ? kept[word] : 0;
  const Index stride = Index{gridDim.x} / y_squares * kWarps * kPatchRows;
  for (Index first_row = (Index{blockIdx.x} / y_squares * kWarps + cuda::warp_id()) * kPatchRows;
       first_row < y.rows; first_row += stride) {
    Patch patches[kDepth];
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      patches[k] = load_patch(layers.terms[k].x, first_row, layers.first_words[k]);
    }
    Patch sum = kept == nullptr ? Patch{} : load_patch(y, first_row, first_word);
    for (Word& bits : sum.slots) bits &= mask;
    add_product<kProduct>(sum, patches, squares);
#pragma unroll
    for (int slot = 0; slot < 4; ++slot) {
      const Index row = first_row + Patch::row(slot);
      if (row < y.rows && word < y.columns) y(row, word) = sum.slots[slot];
    }
  }
}

template <BitProduct kProduct>
auto kernel_for(int depth) {
  return depth == 1   ? combine_layers<kProduct, 1>
         : depth == 2 ? combine_layers<kProduct, 2>
                      : combine_layers<kProduct, kMostDepth>;
}

}  // namespace

void combine(cuda::Backend& backend, BitProduct product, Words y, const Word* kept,
             const Term& first, const Term& second) {
  Layers layers;
  int depth = 0;
  for (const Term* term : {&first, &second}) {
    for (int word = 0; word < term->x.columns; word += kSquareWords) {
      layers.terms[depth] = *term;
      layers.first_words[depth++] = word;
    }
  }
  if (depth == 3) depth = kMostDepth;
  const auto y_squares = static_cast<int>(core::divide_up(y.columns, kSquareWords));
  const Index sharers =
      std::min<Index>(core::divide_up(y.rows, kWarps * kPatchRows),
                      kBlocksPerMultiprocessor * backend.limits().multiprocessors / y_squares);
  cuda::launch(backend, "combine",
               product == BitProduct::counting ? kernel_for<BitProduct::counting>(depth)
                                               : kernel_for<BitProduct::masking>(depth),
               {sharers * y_squares, kThreads, sizeof(Square) * depth}, y, kept, layers, y_squares);
}

}  // namespace pivotry::gf2::gpu
