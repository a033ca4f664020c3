// The vectorised pieces of the CPU steps. Each call is one thread's work, and allocates nothing.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "gf2/matrix/steps.hpp"

namespace pivotry::gf2::cpu {

/// The pieces of a slice that are summed at once. Slices should be a multiple of this high.
inline constexpr int kStrip = 8;

/// Room for a row of any block.
using RowWords = std::array<Word, 8>;

struct Addend {
  Index column = 0;
  RowWords row = {};
};

/// For blocks of one width, which y must have. The dense kernels pass over their rows once for each
/// word of x, so the rows should fit the second-level cache.
struct Kernels {
  /// y += A·x, for the part of A in these slices of `data`.
  void (*add_gathered)(std::span<const Slice> slices, const std::uint32_t* data, const Word* x,
                       Word* y);
  /// sum += xᵀ·y, where x has one word in a row and the sum has 64 rows. All three may have gaps.
  void (*add_inner)(ConstWords x, ConstWords y, Words sum);
  /// y = y·K + x·factor, where K is diagonal with the bits of `kept`. The term is not empty.
  void (*add_product)(Words y, const Word* kept, const Term& term);
  /// Each row of t takes the addends in whose columns it had a bit set.
  void (*add_where_set)(Words t, const Addend& first, const Addend& second);
};

/// For the best instruction set that this CPU has, and rows of 1, 2, 4 or 8 words.
[[nodiscard]] const Kernels& best_kernels(Index words);

}  // namespace pivotry::gf2::cpu
