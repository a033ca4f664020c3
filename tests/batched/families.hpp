// Seeded families of small matrices.
#pragma once

#include <cstdint>
#include <functional>

#include "batched/oracle.hpp"

namespace pivotry::test {

/// Draws row-major matrices whose entries `type` holds exactly. Each draw is a new one, and the
/// same seed gives the same sequence.
class Families {
 public:
  explicit Families(const NumberType& type, std::uint64_t seed = 1) : type_(type), seed_(seed) {}

  /// Each part is uniform on [-1, 1).
  ExactMatrix random(Index rows, Index columns);
  ExactMatrix random(Index n) { return random(n, n); }
  /// The singular values fall geometrically from 1 to 1/condition.
  ExactMatrix ill_conditioned(Index n, double condition);
  /// Multiplies each row, and each column, by a power of two of up to 2^±spread.
  ExactMatrix badly_scaled(const ExactMatrix& a, int row_spread, int column_spread);
  /// Small integers of at most the given rank, so that elimination meets zero or rounding noise.
  ExactMatrix singular(Index n, Index rank);
  /// Hermitian, with eigenvalues that fall geometrically from 1 to 1/condition.
  ExactMatrix positive_definite(Index n, double condition = 10);
  /// By rows and by columns, so that it is well conditioned and needs no pivoting.
  ExactMatrix diagonally_dominant(Index n);
  /// The same with its rows shuffled, so that nearly every step must exchange rows.
  ExactMatrix shuffled_dominant(Index n);
  /// Each part is a whole number of at most `largest` in size. The matrix may be singular.
  ExactMatrix small_integers(Index rows, Index columns, int largest = 4);

 private:
  [[nodiscard]] ExactMatrix rounded(ExactMatrix a) const;
  /// Q·A for a random unitary Q, which `seed` determines.
  [[nodiscard]] ExactMatrix rotated(ExactMatrix a, std::uint64_t seed) const;

  NumberType type_;
  std::uint64_t seed_;
};

/// Multiplies entry (i, j) by 2^exponent(i, j).
ExactMatrix scaled(const ExactMatrix& a, const std::function<int(Index, Index)>& exponent);

}  // namespace pivotry::test
