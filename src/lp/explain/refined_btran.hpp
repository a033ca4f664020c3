// Solves Bᵀ·y = t to about 100 bits, at the cost of the entries that t reaches. Unlike the simplex
// method's solves it drops nothing, since the least entry of a tableau can limit a range.
//
// Moler, "Iterative refinement in floating point", 1967.
#pragma once

#include <span>
#include <vector>

#include "lp/explain/blurred.hpp"
#include "lp/explain/index_set.hpp"
#include "lp/model/program.hpp"
#include "lp/simplex/sparse/lu.hpp"

namespace pivotry::lp::explain {

/// A scaled number of the model, at its place in a row or a column.
struct Coefficient {
  int index;
  /// Its relative error.
  float rounding;
  double value;
};

/// Calls visit(Coefficient), by row, for the nonzeros of column j of [A −I].
template <class Visit>
void for_each_coefficient(const Program& program, int j, Visit visit) {
  const int n = program.columns();
  if (j >= n) {
    visit(Coefficient{j - n, static_cast<float>(rounding_of(1)), -1});
    return;
  }
  program.matrix.view().for_each(j, [&](int row, double value) {
    if (value == 0) return;
    const double given = value * program.units[n + row] / program.units[j];
    visit(Coefficient{row, static_cast<float>(rounding_of(given)), value});
  });
}

class RefinedBtran {
 public:
  /// Position k of B holds the variable basic[k], and `lu` has a pivot for each.
  RefinedBtran(const Program& program, std::span<const int> basic, const sparse::Lu& lu);

  /// `targets` are the nonzeros of t, by position. False if the refinement does not converge.
  [[nodiscard]] bool solve(std::span<const Coefficient> targets);

  /// The last solution. It is zero but for the rows of its support.
  [[nodiscard]] const Blurred& operator[](int row) const { return y_[row]; }
  [[nodiscard]] const std::vector<int>& support() const { return support_; }
  /// The size of its largest entry.
  [[nodiscard]] double scale() const { return scale_; }

 private:
  using Line = std::vector<Coefficient>;

  struct Residual {
    dd_real value = 0.0;
    /// How far rounding its terms could move it.
    double error = 0;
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

  std::vector<Blurred> y_;
  std::vector<int> support_;
  std::vector<bool> is_in_support_;
  double scale_ = 0;
};

}  // namespace pivotry::lp::explain
