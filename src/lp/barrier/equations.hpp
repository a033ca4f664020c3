// The matrices of Newton's equations, on the host and with the variables in the factor's order.
#pragma once

#include <memory>
#include <vector>

#include "lp/barrier/analysis.hpp"
#include "lp/barrier/cholesky/fronts.hpp"

namespace pivotry::lp::barrier {

/// A sparse matrix by its rows.
struct Lines {
  [[nodiscard]] Index count() const { return std::ssize(offsets) - 1; }

  std::vector<Index> offsets = {0};
  std::vector<int> indices = {};
  std::vector<double> values = {};
  /// Where each entry of a product goes, unless that is its own place.
  std::vector<Index> targets = {};
};

/// The variable of each node. The factor's unknowns are the first, and the eliminated ones follow.
[[nodiscard]] std::vector<int> variables_of_nodes(const Analysis& analysis, const Fronts& fronts);

/// These variables' lines of the couplings, with the `nodes` of the variables for indices.
[[nodiscard]] Lines couplings_of(const Couplings& couplings, std::span<const int> variables,
                                 std::span<const int> nodes);

/// The product of this with the nodes' weights, and after those a sign, is the matrix to factor:
///
///     entry (i, k) = Σ over the eliminated j of bᵢⱼ·bⱼₖ·weightⱼ + sign·bᵢₖ + weightₖ if i = k
///
/// A dense model has no lines here, and gets the last term alone.
[[nodiscard]] Lines assembly_of(const Lines& kept, const Lines& eliminated, const Fronts& fronts);

}  // namespace pivotry::lp::barrier
