// How a GPU multiplies dense matrices of bits.
#pragma once

#include <cstdint>

#include "cuda/architecture.hpp"

namespace pivotry::gf2::gpu {

/// Both give the same bits.
enum class BitProduct : std::uint8_t {
  counting,  ///< The tensor cores' 1-bit mma counts the common bits.
  masking,   ///< AND, XOR and a population count.
};

/// These are a warp's SASS instructions for 32 × 256 bits times 256 × 256, by CUDA 13.0. Counting
/// takes the fewer where four such products are summed. The 1-bit mma came with compute_80. From
/// sm_100 on it is a call to some 110 instructions around eight 8-bit mmas, whatever the PTX.
///
///   Card          counting       masking
///   75                           4600
///   80, 86, 89    430 to 600     4600
///   90            370 to 610     4700
///   100           7900 to 8000   4700
///   120           8000 to 8100   4700
constexpr BitProduct cheapest_bit_product(cuda::Architecture architecture) {
  return architecture.ptx >= 80 && architecture.card < 100 ? BitProduct::counting
                                                           : BitProduct::masking;
}

}  // namespace pivotry::gf2::gpu
