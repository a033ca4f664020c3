// The sparse basis as the simplex method sees it.
#pragma once

#include "lp/simplex/sparse/basis.hpp"
#include "lp/simplex/steps.hpp"

namespace pivotry::lp::sparse {

class SparseSteps final : public Steps {
 public:
  /// Throws MemoryError if it cannot fit, now or as its factors fill in.
  SparseSteps(Context& context, const Program& program);

  [[nodiscard]] bool invert(const State& state) override { return basis_.invert(state); }
  void ftran(const State& /*state*/, std::span<double> v) override { basis_.factors().ftran(v); }
  void btran(const State& /*state*/, std::span<double> v) override { basis_.factors().btran(v); }

  Run iterate(Iteration kind, const State& state, const Rules& rules) override;
  [[nodiscard]] int iterations_per_run() const override;
  [[nodiscard]] BasisForm form() const override { return BasisForm::sparse; }

  /// The entries visited so far, as a measure of time.
  [[nodiscard]] Index work() const { return basis_.work(); }

 private:
  Basis basis_;
  Index repaying_iterations_ = 0;
  Index timed_work_ = 0;
};

}  // namespace pivotry::lp::sparse
