// Sparse equations in residues, which tell what no precision can: whether columns are dependent,
// and whether more equations than unknowns have a solution. Each question gets about a second.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lp/model/columns_view.hpp"
#include "lp/numbers/residue.hpp"

namespace pivotry::lp {

enum class Solvability : std::uint8_t { solvable, none, undecided };

/// Each says that the sum of its terms is zero.
class ModularEquations {
 public:
  explicit ModularEquations(int count) : known_(count), is_left_out_(count) {}

  void add_known(int equation, double entry, Residue value) {
    if (entry != 0 && is_left_out_[equation] == 0) known_[equation] += value * entry;
  }
  void add_unknown(int equation, double entry, int unknown) {
    if (entry != 0 && is_left_out_[equation] == 0) terms_.push_back({equation, unknown, entry});
  }
  void leave_out(int equation) { is_left_out_[equation] = 1; }

  [[nodiscard]] Solvability solvability() &&;

 private:
  struct Term {
    int equation;
    int unknown;
    double entry;
  };

  std::vector<Residue> known_;
  std::vector<std::uint8_t> is_left_out_;
  std::vector<Term> terms_;
};

/// Logicals replace the columns that make a basis singular, which noise in a pivot can hide.
/// Returns whether it is then known to be regular.
bool drop_dependent(const ColumnsView& a, std::vector<int>& basic);

/// Whether it is known to be.
[[nodiscard]] bool is_singular(const ColumnsView& a, std::span<const int> basic);

}  // namespace pivotry::lp
