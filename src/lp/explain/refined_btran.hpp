// Solves Bᵀ·y = t to about 100 bits, at the cost of the entries that t reaches. Unlike the simplex
// method's solves it drops nothing, since the least entry of a tableau can limit a range.
//
// Moler, "Iterative refinement in floating point", 1967.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "lp/explain/blurred.hpp"
#include "lp/explain/index_set.hpp"
#include "lp/model/program.hpp"
#include "lp/simplex/sparse/lu.hpp"

namespace pivotry::lp::explain {

class RefinedBtran {
 public:
  using Real = DoubleDouble;
  /// Right-hand sides that are solved for together: a correction, two samples of the arithmetic's
  /// error, and the Samples of the data's.
  using Lanes = std::array<double, 6>;

  /// Position k of B holds the variable basic[k], and `lu` has a pivot for each.
  RefinedBtran(const Program& program, std::span<const int> basic, const sparse::Lu& lu);

  /// `targets` are the nonzeros of t, by position. Throws OutOfBits unless it converges.
  void solve(std::span<const Coefficient> targets);

  /// The last solution, without residues.
  [[nodiscard]] Blurred<Real> operator[](int row) const;
  /// The size of its largest entry.
  [[nodiscard]] double scale() const { return scale_; }

 private:
  using Line = std::vector<Coefficient>;

  struct Residual {
    dd_real value = 0.0;
    /// The sum of its terms' sizes, how their rounding moves it, and how far it could.
    double size = 0;
    double shift = 0;
    double blur = 0;
  };
  struct Solved {
    dd_real value = 0.0;
    Lanes last = {};
  };

  void load_residuals(std::span<const Coefficient> targets);
  void solve_upper();
  [[nodiscard]] double solve_lower_and_correct();

  // Each pivot has a slot, and L and U are triangles in the order of the slots.
  std::vector<sparse::Element> pivots_;
  std::vector<int> slot_of_position_;
  /// The rows of L and of U by slot, and those of B by row. Their indices are slots.
  std::vector<Line> lower_;
  std::vector<Line> upper_;
  std::vector<Line> rows_;
  /// For each equation, the share of its error that each sample takes.
  std::vector<Lanes> samples_;

  /// Zero, or empty, between the steps.
  std::vector<Residual> residuals_;
  std::vector<Lanes> work_;
  IndexSet pending_;
  IndexSet next_;

  std::vector<Solved> y_;
  std::vector<int> support_;
  std::vector<bool> is_in_support_;
  double scale_ = 0;
  /// The largest error of an entry.
  double most_error_ = 0;
};

}  // namespace pivotry::lp::explain
