// The product of strips by x86's GFNI, which multiplies 64 bytes by 8 × 8 matrices of bits in one
// instruction. It gives the bits of the Four Russians' tables, several times as fast.
#pragma once

#include "gf2/dense/steps.hpp"

namespace pivotry::gf2::dense {

using StripProduct = void (*)(Strips y, Strips x, Strips factor, bool adds);

/// As Kernels::multiply, or null if this CPU lacks GFNI on 512-bit vectors.
[[nodiscard]] StripProduct affine_product();

}  // namespace pivotry::gf2::dense
