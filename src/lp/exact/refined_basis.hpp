// Solves with the simplex method's basis to about 100 bits: residuals in double-double, and
// corrections from its factors in double.
//
// Moler, "Iterative refinement in floating point", 1967.
// Kenney and Laub, "Small-sample statistical condition estimates for general matrix functions",
// 1994.
#pragma once

#include <optional>
#include <vector>

#include "lp/exact/precise_vertex.hpp"
#include "lp/simplex/vertex.hpp"

namespace pivotry::lp {

struct Refined {
  std::vector<DoubleDouble> entries;
  /// No entry is in error by more, so one that is as small may be a zero.
  double error = 0;
};

/// The solves give nothing if the basis is too ill-conditioned for double.
class RefinedBasis {
 public:
  RefinedBasis(const Program& program, Vertex& vertex) : program_(program), vertex_(vertex) {}

  /// v, with the basic entries that make [A −I]·v = 0.
  [[nodiscard]] std::optional<Refined> primal(std::vector<DoubleDouble> v) const;
  /// The y for which the basic entries of [A −I]ᵀ·y are the targets.
  [[nodiscard]] std::optional<Refined> dual(std::span<const double> targets) const;

  /// Those solves also converge with a singular basis, if their sides are all but in its range.
  [[nodiscard]] bool is_singular() const;

  /// Generous estimates, from random samples, for each variable. The first is how far its value
  /// moves if the rows and the nonbasic values do. The second is how far its entry of [A −I]ᵀ·y
  /// moves if the targets do.
  [[nodiscard]] std::vector<double> primal_blur(std::span<const double> of_rows,
                                                std::span<const double> of_values) const;
  [[nodiscard]] std::vector<double> dual_blur(std::span<const double> of_targets) const;

 private:
  const Program& program_;
  Vertex& vertex_;
};

}  // namespace pivotry::lp
