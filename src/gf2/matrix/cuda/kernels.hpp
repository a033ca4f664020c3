// The GPU's kernels, one for each of the Steps.
#pragma once

#include <type_traits>

#include "cuda/backend.hpp"
#include "gf2/matrix/cuda/bit_product.hpp"
#include "gf2/matrix/steps.hpp"

namespace pivotry::gf2::gpu {

/// Slices are a warp high.
inline constexpr int kSliceHeight = 32;

/// Calls body(std::integral_constant) with a block's 1, 2, 4 or 8 words.
template <class Body>
auto for_words(Index words, Body body) {
  if (words == 1) return body(std::integral_constant<int, 1>());
  if (words == 2) return body(std::integral_constant<int, 2>());
  if (words == 4) return body(std::integral_constant<int, 4>());
  return body(std::integral_constant<int, 8>());
}

void add_gathered(cuda::Backend& backend, const Slices& a, ConstWords x, Words y);
void add_inner(cuda::Backend& backend, BitProduct product, ConstWords x, ConstWords y,
               Rows<Word> sum);
void combine(cuda::Backend& backend, BitProduct product, Words y, const Word* kept,
             const Term& first, const Term& second);
void choose(cuda::Backend& backend, const Coefficients& coefficients);
void find_factors(cuda::Backend& backend, const Coefficients& coefficients);

}  // namespace pivotry::gf2::gpu
