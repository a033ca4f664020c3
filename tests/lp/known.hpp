// Seeded programs that are built around their answer.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "lp/owned_program.hpp"

namespace pivotry::test {

/// The same numbers with any standard library.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : engine_(seed) {}

  /// Both ends are included.
  Index integer(Index least, Index most) {
    return least + static_cast<Index>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  double whole(Index least, Index most) { return static_cast<double>(integer(least, most)); }
  double real(double least, double most) {
    return least + (most - least) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  bool chance(double probability) { return real(0, 1) < probability; }
  double sign() { return chance(0.5) ? 1 : -1; }
  /// `count` of `size` are true.
  std::vector<bool> subset(Index count, Index size);

 private:
  std::mt19937_64 engine_;
};

/// Rows and columns get every kind of bound, and the seed picks the sense and the constant. The
/// numbers are short binary fractions, so that the answer is exact.
struct Recipe {
  std::uint64_t seed = 1;
  Index rows = 20;
  Index columns = 30;
  double density = 1;
  /// The share of the basic variables that lie on a bound, and of the others whose multiplier is 0.
  double primal_degeneracy = 0;
  double dual_degeneracy = 0;
  /// Some rows and columns are empty, copies of another, or sums of two others.
  bool redundant = false;
  /// Each row and column is multiplied by a factor within 10^±decades.
  double decades = 0;
};

std::string to_string(const Recipe& recipe);

struct Known {
  Program program;
  /// It has no basis.
  lp::Solution answer;
};

/// x and the duals are unique if the matrix is dense, and neither degenerate nor redundant.
Known known_optimum(const Recipe& recipe);
/// It needs a row. `margin` is that of the Farkas vector, before any scaling.
Known known_infeasible(const Recipe& recipe, double margin = 1);
/// It needs a column.
Known known_unbounded(const Recipe& recipe);
/// One of those three.
Known known(Status status, const Recipe& recipe);

/// Maximise c·x subject to A·x ≤ b and x ≥ 0, with A uniform on [−1, 1]. At the optimum rows / 2
/// columns are positive and as many rows are tight. The values, slacks and multipliers that are not
/// 0 are uniform on [0.1, 1].
Known known_dense(Index rows, Index columns, std::uint64_t seed = 1);

}  // namespace pivotry::test
