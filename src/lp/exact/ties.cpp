#include "lp/exact/ties.hpp"

#include "lp/exact/modular_equations.hpp"

namespace pivotry::lp {

// make(least_open, excuses) gives the equations for the unknowns from that role on. With `excuses`
// it leaves out those whose rounded numbers could make up for a tail.
template <class Make>
std::optional<Accuracy> Ties::judge(Make make) const {
  const auto solvability = [&](bool excuses) {
    const Solvability guessed = make(Role::open, excuses).solvability();
    return guessed == Solvability::none ? make(Role::guessed, excuses).solvability() : guessed;
  };
  if (!rests_on_rounding_) {
    const Solvability found = solvability(false);
    if (found == Solvability::solvable) return Accuracy::exact;
    if (found == Solvability::none && is_small(program_)) return std::nullopt;
  }
  if (solvability(true) == Solvability::none) return std::nullopt;
  return Accuracy::rounding;
}

bool Ties::is_on_rounded_bound(int j, Unknown v) const {
  if (v.value == 0 || v.role != Role::given) return false;
  return (v.value == program_.lower[j] && allowances_.of_bound(j, Place::at_lower) > 0) ||
         (v.value == program_.upper[j] && allowances_.of_bound(j, Place::at_upper) > 0);
}

std::optional<Accuracy> Ties::judge_values(std::span<const Unknown> v) const {
  const int n = program_.columns();
  return judge([&](Role least_open, bool excuses) {
    ModularEquations equations(program_.rows());
    for (int j = program_.variables() - 1; j >= 0; --j) {
      const bool is_open = v[j].role >= least_open || (excuses && is_on_rounded_bound(j, v[j]));
      if (!is_open && v[j].value == 0) continue;
      const Residue value = v[j].value;
      if (j >= n) {
        is_open ? equations.leave_out(j - n) : equations.add_known(j - n, -1, value);
        continue;
      }
      program_.matrix.view().for_each(j, [&](int row, double entry) {
        if (excuses && v[j].value != 0 && allowances_.is_rounded(row, j, entry))
          equations.leave_out(row);
        is_open ? equations.add_unknown(row, entry, j) : equations.add_known(row, entry, value);
      });
    }
    return equations;
  });
}

std::optional<Accuracy> Ties::judge_prices(std::span<const Unknown> y, std::span<const int> columns,
                                           std::span<const double> targets) const {
  const bool are_costs = targets.data() == program_.cost.data();
  return judge([&](Role least_open, bool excuses) {
    ModularEquations equations(static_cast<int>(columns.size()));
    for (int at = 0; const int j : columns) {
      equations.add_known(at, targets[j], -Residue(1));
      if (excuses && are_costs && allowances_.of_cost(j) > 0) equations.leave_out(at);
      program_.matrix.view().for_each(j, [&](int row, double entry) {
        const auto [value, role] = y[row];
        if (excuses && value != 0 && allowances_.is_rounded(row, j, entry)) equations.leave_out(at);
        if (role >= least_open) {
          equations.add_unknown(at, entry, row);
        } else if (value != 0) {
          equations.add_known(at, entry, value);
        }
      });
      ++at;
    }
    return equations;
  });
}

}  // namespace pivotry::lp
