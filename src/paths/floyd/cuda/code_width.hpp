// Whether 16-bit codes pay on a GPU.
#pragma once

#include "cuda/architecture.hpp"
#include "paths/floyd/arithmetic.hpp"

namespace pivotry::paths::gpu {

/// The arithmetic that carries out a plan in the fewest instructions. Codes that fit 16 bits mean
/// the same in 32, so the choice changes no result.
///
/// These are the SASS instructions for each relaxation in the loop of multiply_min_plus, by CUDA
/// 13.0. PTX has a minimum of 16-bit pairs only from compute_90 on. Before that the halves are
/// taken apart, even on a card that has the instruction, and the registers spill.
///
///   PTX       Card              code16   code32
///   75 to 89  75, 80, 86, 89    3.75     2.11
///   80        90                3.75     1.36
///   80        120               3.75     2.11
///   90, 100   90, 100           0.68     1.36
///   90, 120   120               1.05     2.11
constexpr Arithmetic cheapest_arithmetic(Arithmetic planned, cuda::Architecture architecture) {
  return planned == Arithmetic::code16 && architecture.ptx < 90 ? Arithmetic::code32 : planned;
}

}  // namespace pivotry::paths::gpu
