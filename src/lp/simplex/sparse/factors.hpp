// B = L·U·D with Forrest-Tomlin updates, and the solves with it: FTRAN with B, and BTRAN with Bᵀ.
//
// Forrest and Tomlin, "Updated triangular factors of the basis to maintain sparsity in the product
// form simplex method", 1972.
#pragma once

#include <span>
#include <vector>

#include "lp/simplex/sparse/elimination.hpp"
#include "lp/simplex/sparse/triangle.hpp"

namespace pivotry::lp::sparse {

/// An entry of B⁻¹·a for an entering column a, and the same entry of τ = B⁻¹·ρ for the pivot row ρ
/// of B⁻¹. The latter is the product of the two rows of B⁻¹, which steepest edge needs.
struct ColumnEntry {
  int position;
  double alpha;
  double tau;
};

/// Each pivot has a slot, and L and U are unit triangles in the order of the slots.
///
/// An update retires the slot p of the leaving column, and adds a last slot in its place. With
/// zᵀ = e_pᵀ·U⁻¹, the rows of U weighted by z add up to e_p. So that sum, which is zero in all the
/// columns that stay, becomes the new last row: L gets the border −z, and U the spike
/// s = L⁻¹·a, over the new pivot z·s. No entry is ever moved or removed.
class Factors {
 public:
  Factors(const ColumnsView& a, const RequireRoom& require_room);

  /// Position k holds basic[k]. If B is singular it returns false, and the factors are of no use.
  [[nodiscard]] bool factor(std::span<const int> basic);

  /// v ← B⁻¹·v and v ← B⁻ᵀ·v, with nothing dropped.
  void ftran(std::span<double> v);
  void btran(std::span<double> v);

  /// The nonzeros of a row of B⁻¹.
  void btran_row(int position, Shortlist<Entry>& row);
  /// Those of B⁻¹ times column j of [A −I]. The τ are those of B⁻¹·`row`.
  void ftran_column(int j, std::span<const Entry> row, Shortlist<ColumnEntry>& column);
  /// Those of B⁻¹ times a sum of such columns, each with a factor.
  void ftran_sum(std::span<const Entry> terms, Shortlist<Entry>& sum);

  /// The halves of btran_row() and ftran_column() that update() needs.
  void prepare_leaving(int position);
  void prepare_entering(int j);

  /// Puts the column last solved for at the position of the row last solved for, where its entry is
  /// `pivot`. Returns false if it is better to factor afresh, which must then come next.
  [[nodiscard]] bool update(double pivot);
  [[nodiscard]] Index entries() const { return lower_.entries() + upper_.entries(); }
  [[nodiscard]] Index work() const { return work_ + lower_.work() + upper_.work(); }

 private:
  struct Slot {
    int position;
    /// The reciprocal of D's entry, or 0 once the slot is retired.
    double scale;
  };

  template <class T>
  void add_column(int j, T factor, MarkedVector<T>& x) const;
  void weigh_rows(int position);
  template <class T>
  void find_spike(MarkedVector<T>& x);
  template <class T>
  void finish_column(MarkedVector<T>& x, Shortlist<ColumnEntry>& column);
  void forget_retired(MarkedVector<double>& x) const;
  [[nodiscard]] double new_pivot();

  ColumnsView a_;
  int capacity_;
  Elimination elimination_;
  Triangle lower_;
  Triangle upper_;
  int size_ = 0;
  /// Of the last factoring, and of them all.
  Index factoring_work_ = 0;
  Index work_ = 0;

  std::vector<Slot> slots_;
  std::vector<int> row_at_;
  std::vector<int> slot_of_row_;
  std::vector<int> slot_of_position_;
  std::vector<int> retired_;

  /// Zero between calls.
  MarkedVector<double> single_;
  MarkedVector<Pair> pair_;
  /// p, z and s, which are kept from the solves.
  int leaving_slot_ = 0;
  Shortlist<Entry> row_weights_;
  Shortlist<Entry> spike_;
};

}  // namespace pivotry::lp::sparse
