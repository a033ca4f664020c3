// The linear generator of a sequence of matrices over GF(2): the matrix Berlekamp-Massey problem,
// solved here by order bases.
#pragma once

#include <span>
#include <vector>

#include "gf2/words.hpp"

namespace pivotry::gf2 {

/// F(X) = Σ Fₖ·Xᵏ, whose coefficients are n by n.
struct Generator {
  Index degree = 0;
  /// F₀ to F_degree, each row by row.
  std::vector<Word> coefficients;
};

/// The terms aᵢ are m by n, each row by row, and both sizes are multiples of 64. Finds the n
/// columns f of least nominal degree d in a minimal basis of those with Σₖ aᵢ₊ₖ·fₖ = 0 for every i
/// < length − d. If the sequence has order N, and a little over N/m + N/n terms, they are a basis
/// of its relations.
///
/// It runs on OpenMP's threads, and gives the same bits with any number. `progress` is called from
/// the calling thread, and cancels with the exception Cancelled.
[[nodiscard]] Generator find_generator(std::span<const Word> terms, Index m, Index n,
                                       const Progress& progress = {});

/// About the most host memory that it takes.
[[nodiscard]] double generator_bytes(Index length, Index m, Index n);

}  // namespace pivotry::gf2
