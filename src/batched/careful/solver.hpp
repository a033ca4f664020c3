// The careful method, for a matrix that partial pivoting left undecided: a scaling that does not
// depend on its units, complete pivoting in double precision, and refinement of every column.
#pragma once

#include <cmath>

#include "batched/careful/factors.hpp"
#include "batched/careful/refinement.hpp"
#include "batched/determinant.hpp"

namespace pivotry::batched {

template <class T, class Team>
class CarefulSolver {
  using W = core::Wide<T>;
  using Factors = CompleteLu<W, Team>;

 public:
  [[nodiscard]] PIVOTRY_HOST_DEVICE static std::size_t workspace_bytes(int order) {
    return Factors::workspace_bytes(order);
  }

  /// A matrix to invert must be in the place of its inverse.
  PIVOTRY_HOST_DEVICE CarefulSolver(const Team& team, const Task<T>& task, Index item,
                                    void* workspace)
      : team_(team),
        task_(task),
        item_(item),
        n_(task.order()),
        had_zero_pivot_(task.status[item] == kUndecidedAtZeroPivot),
        x_(answer_of(task, item)),
        factors_(team, n_,
                 task.operation == Operation::inverse
                     ? Item<const T>{x_.data, x_.row_step, x_.column_step}
                     : task.a[item],
                 workspace) {}

  /// Writes the answer, its status and its figures.
  PIVOTRY_HOST_DEVICE void run() {
    // An exact zero says more than the noise that another order of the pivots may leave.
    const bool has_factors =
        factors_.run() && !(had_zero_pivot_ && factors_.template is_singular<W>(4));
    Status status =
        has_factors && !factors_.template is_singular<T>(1) ? Status::ok : Status::singular;
    double residual = has_factors ? factors_.residual() : NAN;
    const bool has_columns = task_.operation != Operation::determinant;
    if (has_columns && has_factors && (status == Status::ok || task_.keep_singular)) {
      const double error = solve(factors_.template is_singular<W>(1) ? 1 : core::kRefinementSteps);
      if (task_.operation == Operation::solve) residual = error;
      status = judge(status, error);
    } else if (has_columns) {
      spoil();
    }
    team_.for_each(1, [&](int) {
      const Status of_value = task_.values != nullptr ? deliver_value(has_factors, status) : status;
      task_.status[item_] = has_columns ? status : of_value;
      if (task_.rcond != nullptr) task_.rcond[item_] = has_factors ? factors_.rcond() : 0;
      if (task_.residual != nullptr) task_.residual[item_] = residual;
    });
  }

 private:
  // Columns that solve A·X = I keep A·X − I small, so the other side takes the transposes.
  PIVOTRY_HOST_DEVICE static Item<T> answer_of(const Task<T>& task, Index item) {
    const Item<T> x = task.x[item];
    const bool transposes = task.operation == Operation::inverse && task.side == InverseSide::left;
    return transposes ? Item<T>{x.data, x.column_step, x.row_step} : x;
  }

  // For one member. The value's own status says whether it is in range.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Status deliver_value(bool has_factors, Status status) const {
    int exponent = 0;
    const T mantissa = has_factors ? core::convert<T>(factors_.determinant(exponent)) : T(0);
    deliver_determinant(task_, item_, {arithmetic::to_number(mantissa), exponent});
    return status == Status::ok ? task_.status[item_] : status;
  }

  // Each member takes whole columns. Returns the largest backward error, or infinity if a column is
  // out of range.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double solve(int most_steps) const {
    const int members = (n_ + 2) / 3;
    return worst(team_, members, [&](int member) {
      double largest = 0;
      for (int j = member; j < task_.x.columns; j += members) {
        const auto side = [&](int i) {
          return task_.operation == Operation::solve ? core::convert<W>(x_(i, j))
                                                     : W(i == j ? 1 : 0);
        };
        W* const x = factors_.vector(3 * member);
        const double error =
            Refinement<T, Factors, decltype(side)>(factors_, side, x).run(most_steps);
        largest = fmax(largest, write_column(x, j) ? error : HUGE_VAL);
      }
      return largest;
    });
  }

  // Returns false if an entry overflows, or all underflow.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool write_column(const W* x, int j) const {
    bool finite = true;
    bool had_entry = task_.operation == Operation::inverse;
    bool has_entry = false;
    for (int i = 0; i < n_; ++i) {
      had_entry = had_entry || !core::is_faint_side<T>(core::exponent_of(x_(i, j)));
      x_(i, j) = core::convert<T>(x[i]);
      has_entry = has_entry || core::magnitude(x_(i, j)) != 0;
      finite = finite && core::is_finite(x_(i, j));
    }
    return finite && (has_entry || !had_entry);
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE Status judge(Status status, double error) const {
    if (status == Status::ok && !(error <= core::backward_limit<T>(n_))) {
      status = std::isinf(error)                                           ? Status::out_of_range
               : factors_.template is_singular<W>(core::kRefinementMargin) ? Status::singular
                                                                           : Status::check_failed;
    }
    const bool is_kept = status == Status::singular && task_.keep_singular && !std::isinf(error);
    if (status != Status::ok && !is_kept) spoil();
    return status;
  }

  PIVOTRY_HOST_DEVICE void spoil() const {
    const T nan = core::multiply(T(NAN), T(NAN));
    team_.for_each(n_, task_.x.columns, [&](int i, int j) { x_(i, j) = nan; });
  }

  Team team_;
  const Task<T>& task_;
  Index item_;
  int n_;
  bool had_zero_pivot_;
  Item<T> x_;
  Factors factors_;
};

}  // namespace pivotry::batched
