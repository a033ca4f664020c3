#include "lp/exact/modular_equations.hpp"

#include <algorithm>
#include <exception>
#include <numeric>

#include "lp/exact/big_factors.hpp"

namespace pivotry::lp {
namespace {

struct OutOfWork : std::exception {};

ExactFactors<Residue> factors_within_budget(const ColumnsView& a) {
  return {a, [left = 20'000'000 + 100 * Index{a.rows}](Index work) mutable {
            left -= work;
            if (left < 0) throw OutOfWork();
          }};
}

}  // namespace

Solvability ModularEquations::solvability() && {
  std::erase_if(terms_, [&](const Term& term) { return is_left_out_[term.equation] != 0; });
  std::vector<int> row_of(known_.size(), -1);
  std::vector<Residue> sides;
  int unknowns = 0;
  for (const Term& term : terms_) {
    unknowns = std::max(unknowns, term.unknown + 1);
    if (row_of[term.equation] >= 0) continue;
    row_of[term.equation] = static_cast<int>(sides.size());
    sides.push_back(known_[term.equation]);
  }
  for (std::size_t at = 0; at < known_.size(); ++at) {
    if (row_of[at] < 0 && is_left_out_[at] == 0 && !is_zero(known_[at])) return Solvability::none;
  }
  if (std::ranges::all_of(sides, [](Residue side) { return is_zero(side); }))
    return Solvability::solvable;

  std::vector<Index> offsets(unknowns + 1);
  for (const Term& term : terms_) ++offsets[term.unknown];
  std::vector<int> columns;
  for (int unknown = 0; unknown < unknowns; ++unknown) {
    if (offsets[unknown] > 0) columns.push_back(unknown);
  }
  std::inclusive_scan(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<int> rows(terms_.size());
  std::vector<double> entries(terms_.size());
  for (const Term& term : terms_) {
    const Index at = --offsets[term.unknown];
    rows[at] = row_of[term.equation];
    entries[at] = term.entry;
  }
  const ColumnsView a{static_cast<int>(sides.size()), unknowns, entries.data(), offsets.data(),
                      rows.data()};
  try {
    return factors_within_budget(a).spans(columns, std::move(sides)) ? Solvability::solvable
                                                                     : Solvability::none;
  } catch (const OutOfWork&) {
    return Solvability::undecided;
  }
}

bool drop_dependent(const ColumnsView& a, std::vector<int>& basic) {
  try {
    factors_within_budget(a).factor(basic);
  } catch (const OutOfWork&) {
    return false;
  }
  return true;
}

bool is_singular(const ColumnsView& a, std::span<const int> basic) {
  std::vector<int> independent(basic.begin(), basic.end());
  return drop_dependent(a, independent) && !std::ranges::equal(independent, basic);
}

}  // namespace pivotry::lp
