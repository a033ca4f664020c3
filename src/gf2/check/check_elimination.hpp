// Checks of elimination's answers against the matrix as it was given, on the host's threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pivotry/gf2/dense.hpp"

namespace pivotry::gf2::check {

/// A·x for 64 vectors, with a word of x for each column.
[[nodiscard]] std::vector<Word> times(const Operand& a, std::span<const Word> x);

/// Bounds the rank from both sides, after Dumas and Kaltofen (ISSAC 2014). It draws 64 vectors X,
/// and shows the solver only A·X and, once that has named f free columns, X at those.
///
///   The rank is at most n − f if the solver extends those random values to vectors of the kernel.
///   It is at least n − f if the solver recovers X, which a larger kernel would leave to chance.
class RankCheck {
 public:
  RankCheck(const Operand& a, std::uint64_t seed);

  /// A·X.
  [[nodiscard]] std::vector<Word> image() const { return times(a_, x_); }
  [[nodiscard]] std::vector<Word> values_at(std::span<const Index> free) const;

  /// `solution` solves for the image and is zero at the free columns, and `extension` is in the
  /// kernel and is X there.
  [[nodiscard]] bool accepts(std::span<const Index> free, std::span<const Word> solution,
                             std::span<const Word> extension) const;
  /// The same for a basis of the kernel, which gives the extension.
  [[nodiscard]] bool accepts_kernel(std::span<const Index> free, std::span<const Word> solution,
                                    const BitMatrix& basis) const;
  /// Whether the form is reduced, with these pivots, and has the matrix's row space.
  [[nodiscard]] bool accepts_form(std::span<const Index> pivots, std::span<const Word> solution,
                                  const BitMatrix& form) const;

 private:
  Operand a_;
  std::vector<Word> x_;
};

/// The first column in which A·X and B differ, or −1.
[[nodiscard]] Index first_unsolved(const Operand& a, BitView x, BitView b, std::uint64_t seed);

/// Whether the rows ascend, and their sum is 0 in A and 1 in that column of B.
[[nodiscard]] bool proves_unsolvable(const Operand& a, BitView b, Index column,
                                     std::span<const Index> rows);

}  // namespace pivotry::gf2::check
