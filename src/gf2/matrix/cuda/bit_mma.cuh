// The tensor cores' product of bits, which came with sm_80.
#pragma once

#include "gf2/words.hpp"

namespace pivotry::gf2::gpu {

#if __CUDA_ARCH__ >= 800
inline constexpr bool kHasBitProduct = true;
#else
inline constexpr bool kHasBitProduct = false;
#endif

/// A warp multiplies 16 × 256 bits by 256 × 8, over the integers. Lane 4g + t gives word t of the
/// rows g and g + 8 and of the column g. Its counts are those of these rows in columns 2t and
/// 2t + 1.
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes them.
__device__ __forceinline__ void count_common_bits(unsigned (&counts)[4], Word upper, Word lower,
                                                  Word column) {
  const auto half = [](Word word, int which) { return static_cast<unsigned>(word >> 32 * which); };
  asm volatile(
      "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(counts[0]), "+r"(counts[1]), "+r"(counts[2]), "+r"(counts[3])
      : "r"(half(upper, 0)), "r"(half(lower, 0)), "r"(half(upper, 1)), "r"(half(lower, 1)),
        "r"(half(column, 0)), "r"(half(column, 1)));
}

}  // namespace pivotry::gf2::gpu
