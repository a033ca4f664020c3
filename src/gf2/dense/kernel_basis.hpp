// Up to 64 independent null vectors, collected from uniformly random samples of the kernel.
#pragma once

#include <span>
#include <vector>

#include "core/pattern.hpp"
#include "gf2/grid/team.hpp"

namespace pivotry::gf2 {

/// What a run ends with, in host memory.
struct FinalBlock {
  Index words = 0;
  std::vector<Word> candidates;
  /// The candidates times a matrix that has A's kernel.
  std::vector<Word> images;
  /// The square C for which the candidates hold the random start's part in the kernel, times C.
  std::vector<Word> weights;
};

struct KernelBasis {
  std::vector<Word> vectors;  ///< A word for each column, filled from the lowest bit.
  Index count = 0;
  Index samples = 0;
  /// Of the kernel: the rank of samples that were seen together, or what the shape shows. While it
  /// matters it follows from `count` and the shape, so a checkpoint leaves it out.
  Index least_dimension = 0;
  bool is_dimension_exact = false;

  /// If the kernel were larger than their span, this many samples would have shown it, but for a
  /// chance of about 2⁻⁴⁷ each time that this is asked.
  [[nodiscard]] bool is_whole() const {
    return least_dimension <= count && (is_dimension_exact || samples >= count + 48);
  }
  /// The vectors are all there is, or they are 64 and there is known to be another.
  [[nodiscard]] bool is_settled() const {
    return is_whole() || (count == kWordBits && least_dimension > count);
  }

  /// Keeps those of the block's first `size` vectors that are independent of the earlier ones.
  void add_samples(std::span<const Word> block, Index size);

  /// Samples from the combinations of candidates that are in the kernel.
  void add_final_block(const FinalBlock& final_block);

  /// Samples by plain elimination, until it is settled. Each process gives its own entries of
  /// the rows, and all do the same work on their sums.
  void add_eliminated(Team& team, const core::Lines& rows, const RandomWords& random);
};

}  // namespace pivotry::gf2
