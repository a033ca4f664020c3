// Row-wise pricing: a row of B⁻¹·[A −I] from the rows of A that a row of B⁻¹ weights.
#pragma once

#include <span>
#include <vector>

#include "lp/columns_view.hpp"
#include "lp/sparse/lines.hpp"
#include "lp/sparse/marked_vector.hpp"
#include "lp/state.hpp"

namespace pivotry::lp::sparse {

/// Each row of A keeps the entries of the columns that can enter the basis before its others, so
/// those of basic and fixed columns cost nothing.
class Pricing {
 public:
  explicit Pricing(const ColumnsView& a);

  /// Says whether column j can enter.
  void admit(int j, bool can_enter) {
    if (j < a_.columns && can_enter != (is_admitted_[j] != 0)) change_sides(j);
  }

  /// The nonzeros of the product, for the admitted columns and the nonbasic logicals.
  void price(const State& state, std::span<const Entry> weights, Shortlist<Entry>& row);

 private:
  struct Row {
    int first = 0;
    int admitted = 0;
  };

  void change_sides(int j);

  ColumnsView a_;
  std::vector<Row> rows_;
  std::vector<Entry> entries_;
  /// Where each entry of A is among `entries_`, and the reverse.
  std::vector<int> place_of_;
  std::vector<int> origin_of_;
  std::vector<char> is_admitted_;
  MarkedVector<double> sums_;
};

}  // namespace pivotry::lp::sparse
