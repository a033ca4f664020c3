// Dense products over GF(2), 256 bits at a time: a warp's patch of rows times a square in shared
// memory. Narrower blocks are padded with zeros.
#pragma once

#include <cstdint>

#include "cuda/warp.cuh"
#include "gf2/matrix/cuda/bit_mma.cuh"
#include "gf2/matrix/cuda/bit_product.hpp"

namespace pivotry::gf2::gpu {

inline constexpr int kSquareBits = 256;
inline constexpr int kSquareWords = kSquareBits / kWordBits;
inline constexpr int kPatchRows = 32;

/// 32 × 256 bits. Lane 4g + t holds word t of the rows g + 8s.
struct Patch {
  Word slots[4];

  __device__ static int row(int slot) { return cuda::lane_id() / kSquareWords + 8 * slot; }
  __device__ static int word() { return cuda::lane_id() % kSquareWords; }
};

/// 256 × 256 bits, by columns: bands[j][4g + t] is word t of column(j, g). In this order a warp
/// reads a band without conflicts, and a lane's counts in band j are bits 2j and 2j + 1 of its own
/// word.
struct Square {
  static constexpr int kBands = 32;
  Word bands[kBands][cuda::kWarpSize];

  __device__ static int column(int band, int g) { return kWordBits * (g / 2) + 2 * band + g % 2; }
};

__device__ __forceinline__ void transpose(std::uint32_t (&rows)[32]) {
#pragma unroll
  for (int level = 0; level < 5; ++level) {
    const int size = 16 >> level;
    const std::uint32_t low = 0xffffffff / ((1U << size) + 1);  // Runs of `size` ones and zeros.
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      if ((i & size) != 0) continue;
      const std::uint32_t first = rows[i];
      const std::uint32_t second = rows[i + size];
      rows[i] = (first & low) | (second << size & ~low);
      rows[i + size] = (first >> size & low) | (second & ~low);
    }
  }
}

/// Thread 8r + h of the block fills in rows 32r to 32r + 31 of a column of squares, in the columns
/// 32h to 32h + 31. read(r, i, h) gives those bits of row 32r + i.
template <class Read>
__device__ __forceinline__ void fill_squares(Square* squares, Read read) {
  const int r = static_cast<int>(threadIdx.x / 8);
  const int h = static_cast<int>(threadIdx.x % 8);
  std::uint32_t bits[32];
#pragma unroll
  for (int i = 0; i < 32; ++i) bits[i] = read(r, i, h);
  transpose(bits);
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    Word* const column = &squares[r / 8].bands[16 * (h % 2) + i / 2][4 * (h / 2 * 2 + i % 2)];
    reinterpret_cast<std::uint32_t*>(column)[r % 8] = bits[i];
  }
}

__device__ inline std::uint32_t half_word(const Word* row, int half) {
  return reinterpret_cast<const std::uint32_t*>(row)[half];
}

/// Σ patches[k]·squares[k] on the tensor cores: the parities of their counts.
template <int kDepth>
__device__ __forceinline__ Patch multiply_by_counting(const Patch (&patches)[kDepth],
                                                      const Square* squares) {
  Patch product{};
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    unsigned parities[4] = {};
#pragma unroll 8
    for (int band = 16 * half; band < 16 * half + 16; ++band) {
      unsigned counts[2][4] = {};
#pragma unroll
      for (int k = 0; k < kDepth; ++k) {
        const Word column = squares[k].bands[band][cuda::lane_id()];
        count_common_bits(counts[0], patches[k].slots[0], patches[k].slots[1], column);
        count_common_bits(counts[1], patches[k].slots[2], patches[k].slots[3], column);
      }
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        parities[i / 2] = __funnelshift_r(parities[i / 2], counts[i / 4][i % 4], 1);
      }
    }
#pragma unroll
    for (int slot = 0; slot < 4; ++slot) product.slots[slot] |= Word{parities[slot]} << 32 * half;
  }
  return product;
}

/// patch·square without tensor cores: each lane takes its four rows whole, and its own columns.
__device__ inline Patch multiply_by_masking(const Patch& patch, const Square& square) {
  const int t = Patch::word();
  Word rows[4][kSquareWords];
#pragma unroll
  for (int i = 0; i < 4 * kSquareWords; ++i) {
    rows[i / 4][i % 4] = cuda::shuffle(patch.slots[i / 4], cuda::lane_id() - t + i % 4);
  }
  Patch product{};
  for (int bit = 0; bit < kWordBits; ++bit) {
    const Word* const column = &square.bands[bit / 2][4 * (2 * t + bit % 2)];
#pragma unroll
    for (int slot = 0; slot < 4; ++slot) {
      Word common = 0;
#pragma unroll
      for (int word = 0; word < kSquareWords; ++word) common ^= rows[slot][word] & column[word];
      const auto parity = __popc(static_cast<unsigned>(common ^ common >> 32)) & 1;
      product.slots[slot] |= static_cast<Word>(parity) << bit;
    }
  }
  return product;
}

/// sum += Σ patches[k]·squares[k]. All lanes call it together.
template <BitProduct kProduct, int kDepth>
__device__ __forceinline__ void add_product(Patch& sum, const Patch (&patches)[kDepth],
                                            const Square* squares) {
  const auto add = [&](const Patch& term) {
#pragma unroll
    for (int slot = 0; slot < 4; ++slot) sum.slots[slot] ^= term.slots[slot];
  };
  if constexpr (kHasBitProduct && kProduct == BitProduct::counting) {
    add(multiply_by_counting(patches, squares));
  } else {
#pragma unroll
    for (int k = 0; k < kDepth; ++k) add(multiply_by_masking(patches[k], squares[k]));
  }
}

}  // namespace pivotry::gf2::gpu
