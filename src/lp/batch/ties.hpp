// Whether the ties of a batch's answer are real, as in lp/exact/ties.hpp: whether the equations of
// its basis have a solution in residues, without the unknowns that are tied. The elimination is
// dense and free of divisions, and takes the place of the tableau.
#pragma once

#include <cstring>

#include "lp/batch/task.hpp"
#include "lp/batch/team.hpp"
#include "lp/batch/workspace.hpp"
#include "lp/numbers/residue.hpp"

namespace pivotry::lp::batch {

template <class Team>
class Ties {
 public:
  PIVOTRY_HOST_DEVICE Ties(Team& team, const Item& item, const Workspace& w)
      : team_(team), item_(item), w_(w), m_(item.rows()), n_(item.columns()) {}

  /// Whether [A −I]·v = 0, where v has value(j) in the nonbasic variables and in those with that
  /// mark.
  template <class Value>
  PIVOTRY_HOST_DEVICE bool hold_in_values(TieMark mark, Value value) {
    const auto is_given = [&](int j) { return !is_basic(j) || (w_.tie_marks[j] & mark) != 0; };
    is_transposed_ = false;
    list([&](int i) { return is_given(n_ + i); }, [&](int j) { return !is_given(j); });
    return is_solvable([&](int i) {
      Residue side = value(n_ + i);
      for (int j = 0; j < n_; ++j) {
        if (is_given(j) && value(j) != 0 && item_(i, j) != 0)
          side -= Residue(item_(i, j)) * value(j);
      }
      return side;
    });
  }

  /// Whether some y prices the basic variables at their targets, and those whose price is tied.
  template <class Target>
  PIVOTRY_HOST_DEVICE bool hold_in_prices(Target target) {
    const auto is_priced = [&](int j) { return is_basic(j) || (w_.tie_marks[j] & kOfPrice) != 0; };
    is_transposed_ = true;
    list([&](int i) { return !is_priced(n_ + i); }, is_priced);
    return is_solvable([&](int j) {
      Residue side = target(j);
      for (int i = 0; i < m_; ++i) {
        if (target(n_ + i) != 0) side += Residue(item_(i, j)) * target(n_ + i);
      }
      return side;
    });
  }

 private:
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_basic(int j) const {
    return w_.state.place[j] == Place::basic;
  }

  // Lists the rows and the columns of A that take part.
  template <class HasRow, class HasColumn>
  PIVOTRY_HOST_DEVICE void list(HasRow has_row, HasColumn has_column) {
    team_.sync();
    const auto gather = [&](int* listed, int size, auto has) {
      int count = 0;
      team_.for_each(1, [&](int /*one*/) {
        for (int at = 0; at < size; ++at) {
          if (has(at)) listed[count++] = at;
        }
      });
      return static_cast<int>(team_.largest(count));
    };
    rows_ = gather(w_.slot_of, m_, has_row);
    columns_ = gather(w_.variable_at, n_, has_column);
  }

  // The side counts as one more unknown, which must need no pivot.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double& cell(int equation, int unknown) const {
    if (is_transposed_) return unknown == rows_ ? w_.row[equation] : w_.tableau(unknown, equation);
    return unknown == columns_ ? w_.column[equation] : w_.tableau(equation, unknown);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Residue at(int equation, int unknown) const {
    return same_bits<Residue>(cell(equation, unknown));
  }
  PIVOTRY_HOST_DEVICE static double stored(Residue number) { return same_bits<double>(number); }

  template <class To, class From>
  PIVOTRY_HOST_DEVICE static To same_bits(From from) {
    To to;
    std::memcpy(static_cast<void*>(&to), &from, sizeof(to));
    return to;
  }

  template <class Side>
  PIVOTRY_HOST_DEVICE bool is_solvable(Side side) {
    const int* const equation_of = is_transposed_ ? w_.variable_at : w_.slot_of;
    const int unknowns = is_transposed_ ? rows_ : columns_;
    int equations = is_transposed_ ? columns_ : rows_;
    team_.for_each(equations, [&](int e) { cell(e, unknowns) = stored(side(equation_of[e])); });
    if (columns_ > 0) {
      team_.for_each(rows_, columns_, [&](int i, int j) {
        w_.tableau(i, j) = stored(item_(w_.slot_of[i], w_.variable_at[j]));
      });
    }
    team_.sync();
    for (int u = 0;; ++u) {
      int last = 0;
      team_.for_each(equations, [&](int e) { last = is_zero(at(e, u)) ? last : e + 1; });
      const int pivot = static_cast<int>(team_.largest(last)) - 1;
      if (u == unknowns) return pivot < 0;
      if (pivot < 0) continue;
      team_.for_each(pivot, [&](int e) {
        const Residue multiple = at(e, u);
        if (is_zero(multiple)) return;
        const Residue head = at(pivot, u);
        for (int k = u + 1; k <= unknowns; ++k)
          cell(e, k) = stored(at(e, k) * head - at(pivot, k) * multiple);
      });
      team_.sync();
      --equations;
      team_.for_each(unknowns - u, [&](int beyond) {
        cell(pivot, u + 1 + beyond) = cell(equations, u + 1 + beyond);
      });
      team_.sync();
    }
  }

  Team& team_;
  const Item& item_;
  const Workspace& w_;
  int m_;
  int n_;
  int rows_ = 0;
  int columns_ = 0;
  /// Whether the equations are A's columns.
  bool is_transposed_ = false;
};

}  // namespace pivotry::lp::batch
