// Some of a model's inequalities, as a model of their own that has no objective.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pivotry/lp/explain.hpp"

namespace pivotry::lp::explain {

/// Its variables are its columns and then its rows. Member 2·j is the lower bound of variable j,
/// and member 2·j + 1 the upper. A bound that is infinite is no member.
class Subsystem {
 public:
  /// All of them. Throws as solve() does for a model that is not valid.
  Subsystem(Context& context, const Model& model);

  /// It borrows from this.
  [[nodiscard]] Model model() const;
  [[nodiscard]] Index rows() const { return std::ssize(origins_) - columns(); }
  [[nodiscard]] Index columns() const { return std::ssize(offsets_) - 1; }

  [[nodiscard]] std::vector<Index> members() const;
  /// The member's number in the whole model.
  [[nodiscard]] Index origin(Index member) const { return 2 * origins_[member / 2] + member % 2; }
  [[nodiscard]] Inequality describe(Index member, double weight) const;

  /// Makes the bound infinite, and returns what restore() needs.
  double relax(Index member);
  void restore(Index member, double bound) { bounds_[member % 2][member / 2] = bound; }

  /// Inequality::weight for every bound, which is 0 for those that the vector does not use.
  [[nodiscard]] std::vector<double> weights(std::span<const double> farkas) const;

  /// These members alone, with the rows and columns that they need. `basis` loses the others too.
  [[nodiscard]] Subsystem restricted_to(std::span<const Index> members, Basis& basis) const;

 private:
  Subsystem() = default;

  [[nodiscard]] std::vector<double> weights_of_crossing() const;
  [[nodiscard]] std::vector<bool> variables_needed_by(std::span<const Index> members) const;

  /// Compressed columns.
  std::vector<Index> offsets_ = {0};
  std::vector<std::uint32_t> indices_;
  std::vector<double> values_;
  std::vector<double> zero_costs_;
  /// The lower and the upper bounds of the variables.
  std::array<std::vector<double>, 2> bounds_;
  /// Each variable's number in the whole model, which has so many columns.
  std::vector<Index> origins_;
  Index all_columns_ = 0;
  Epsilons epsilons_;
};

}  // namespace pivotry::lp::explain
