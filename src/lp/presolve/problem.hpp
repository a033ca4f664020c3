// The model while it shrinks. It takes the steps of history.hpp, and keeps track of what they
// change. Which steps are valid is for the reductions to know.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lp/presolve/activity.hpp"
#include "lp/presolve/history.hpp"
#include "lp/presolve/matrix.hpp"

namespace pivotry::lp::presolve {

/// A minimisation. A variable is a column's value or a row's activity, and is numbered as its line
/// of the matrix.
class Problem {
 public:
  /// The model is that of a ValidatedModel.
  explicit Problem(const Model& model);

  [[nodiscard]] const Matrix& matrix() const { return matrix_; }
  [[nodiscard]] const Bounds& bounds(int variable) const { return bounds_[variable]; }
  [[nodiscard]] double cost(int column) const { return costs_[column]; }
  [[nodiscard]] double constant() const { return static_cast<double>(constant_); }
  /// What the model's objective was multiplied by: 1 or −1.
  [[nodiscard]] double sign() const { return sign_; }
  [[nodiscard]] const History& history() const { return history_; }

  /// A variable that has changed since it was last returned. At first they all have.
  [[nodiscard]] std::optional<int> next_changed();
  /// Whether the row or its columns' bounds have changed since the last call for it.
  [[nodiscard]] bool take_news(int row);
  /// It is computed again if it is out of date.
  [[nodiscard]] const Activity& activity(int row);
  /// A long row's activity is worth computing once in a sweep, but not after each change.
  [[nodiscard]] bool has_cheap_activity(int row) const;
  /// Whether the column lacks this bound, or a row and the other columns' bounds enforce it.
  [[nodiscard]] bool implies_bound(int column, Place side);

  /// The work is capped at a multiple of the model's size, so that long lines which change again
  /// and again cannot make it quadratic. It is counted in entries.
  void spend(Index work) { budget_ -= work; }
  [[nodiscard]] bool has_budget() const { return budget_ > 0; }

  void drop_row(int row);
  /// The columns' bounds imply this one, so there is nothing to undo.
  void drop_bound(int row, Place side);
  void force_row(int row, Place side);
  void pin_row(int row, Place side);
  void fix_column(int column, Place place);
  void relieve_rows(int column, double direction);
  /// Returns false, and changes nothing, if the bounds conflict.
  [[nodiscard]] bool pass_bounds(const Tie& tie);
  void substitute(int row, int column, double pivot);
  void shift_costs(int row, double multiple);
  void merge_column(int column, int kept, double ratio);

 private:
  struct Flags {
    bool is_queued = true;
    bool is_stale = true;
    bool has_news = true;
  };

  void touch(int variable);
  void touch_across(int line);
  void remove(int line);
  void set_bounds(int variable, Bounds bounds);
  void move_into_bounds(int column, double value);
  void subtract_from_costs(int row, double multiple);

  Matrix matrix_;
  double sign_;
  std::vector<Bounds> bounds_;
  std::vector<double> costs_;
  long double constant_;
  History history_;

  std::vector<Activity> activities_;
  std::vector<Flags> flags_;
  std::vector<int> changed_;
  std::vector<int> changed_next_;
  std::size_t taken_ = 0;
  Index budget_;
};

}  // namespace pivotry::lp::presolve
