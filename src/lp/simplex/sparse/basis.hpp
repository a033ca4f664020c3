// The sparse basis: its factors, its pricing, and the steepest-edge weights that go with them.
#pragma once

#include <span>
#include <vector>

#include "lp/simplex/pivoting.hpp"
#include "lp/simplex/sparse/factors.hpp"
#include "lp/simplex/sparse/pivot_row.hpp"

namespace pivotry::lp::sparse {

class Basis {
 public:
  Basis(const ColumnsView& a, const RequireRoom& require_room);

  /// As Steps::invert().
  [[nodiscard]] bool invert(const State& state);
  [[nodiscard]] Factors& factors() { return factors_; }
  /// Those of A and of the factors, which bound the work of an iteration.
  [[nodiscard]] Index entries() const { return a_.entries() + factors_.entries(); }
  [[nodiscard]] Index work() const { return work_ + factors_.work() + row_.work(); }
  /// Follows the caller's changes to the bounds.
  void begin_run(const State& state);

  /// An estimate, which is exact after measure_weight().
  [[nodiscard]] double weight(int position) const { return weights_[position]; }
  double measure_weight(int position);

  /// Fills row(), for the position whose weight was last measured.
  void price(const State& state);
  /// Fills column(). Only `with_tau` can exchange() update the weights.
  void ftran_column(int j, bool with_tau);
  /// B⁻¹ times the flips' columns and changes. It is overwritten by the next call.
  const Shortlist<Entry>& ftran_flips(std::span<const Entry> flips);

  [[nodiscard]] PivotRow& row() { return row_; }
  [[nodiscard]] const Shortlist<ColumnEntry>& column() const { return column_; }
  [[nodiscard]] double column_entry(int position) const;

  /// Calls visit(position, α, new weight) for the column's entries, and updates the factors. The
  /// visits bring the state's list of basic variables up to date.
  template <class Visit>
  void exchange(const State& state, const Swap& swap, Visit visit) {
    // Forrest and Goldfarb's update of the weights. Row i of the inverse loses ratio · (pivot row),
    // which is then divided by the pivot.
    const double reciprocal = 1 / swap.pivot;
    const double pivot_weight = weights_[swap.position];
    for (const auto& [i, alpha, tau] : column_) {
      const double ratio = alpha * reciprocal;
      const double weight = weights_[i] + ratio * (ratio * pivot_weight - 2 * tau);
      weights_[i] = std::max(weight, kLeastWeight);
      if (i != swap.position) visit(i, alpha, weights_[i]);
    }
    weights_[swap.position] = pivot_weight * reciprocal * reciprocal;
    visit(swap.position, swap.pivot, weights_[swap.position]);
    work_ += 8 * std::ssize(column_);
    update(state, swap);
  }

  /// The same for the factors alone.
  void update(const State& state, const Swap& swap);

  /// Whether an exchange has made B singular. Solves then use the factors from before it.
  [[nodiscard]] bool is_singular() const { return is_singular_; }

 private:
  static constexpr double kLeastWeight = 1e-4;

  ColumnsView a_;
  Factors factors_;
  bool is_singular_ = false;
  Index work_ = 0;

  std::vector<double> weights_;
  /// The position whose row of B⁻¹ is listed, or −1.
  int measured_ = -1;
  Shortlist<Entry> inverse_row_;
  PivotRow row_;
  Shortlist<ColumnEntry> column_;
  Shortlist<Entry> flipped_;
};

}  // namespace pivotry::lp::sparse
