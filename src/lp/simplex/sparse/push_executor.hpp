// The executor of crossover's pushes over the sparse basis. A dual push changes no value and a
// primal one no dual, so each leaves out half a solve, and a primal one the pricing too. The update
// of the factors tests the pivot.
#pragma once

#include "lp/simplex/sparse/executor.hpp"

namespace pivotry::lp::sparse {

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): Pushes takes its type.
class PushExecutor : public Executor {
 public:
  PushExecutor(Basis& basis, Iteration kind, const State& state, const Rules& rules)
      : Executor(basis, kind, state, rules), is_dual_(is_dual(kind)) {}

  void measure_weight(int position) {
    if (is_dual_) basis_.measure_weight(position);
  }

  using Executor::price;
  void price(int position) {
    leaving_ = s_.basic[position];
    basis_.factors().prepare_leaving(position);
  }

  [[nodiscard]] double row_error(int /*position*/, int /*entering*/) const {
    return basis_.is_singular() ? kInfinity : 0;
  }

  template <class Visit>
  void exchange(const Swap& swap, Visit visit) {
    if (is_dual_) {
      basis_.factors().prepare_entering(swap.entering);
      visit(swap.position, swap.pivot, 0.0, 0.0);
    } else {
      for_each_in_column([&](int i, double alpha) { visit(i, alpha, 0.0, 0.0); });
    }
    basis_.update(s_, swap);
  }

 private:
  bool is_dual_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace pivotry::lp::sparse
