// The first-order method on the host: runs of iterations, between which the limits are heard.
#pragma once

#include <memory>

#include "lp/limits.hpp"
#include "lp/model/program.hpp"
#include "lp/pdhg/steps.hpp"

namespace pivotry::lp::pdhg {

class Pdhg {
 public:
  /// Call it and all the rest inside the context's run(). It borrows the program, in whose units
  /// all points are. Throws MemoryError before any step, if the problem cannot fit.
  Pdhg(Context& context, const Program& program, const Point& start, const Tuning& tuning);

  /// Measures the errors as the checker would, and not in the equilibrated problem. It comes before
  /// any run.
  void measure_in_model();

  /// Goes on until the error is within the tolerance, or there is a ray. Returns Ending::none at a
  /// limit.
  Ending run(double tolerance, Limits& limits);

  [[nodiscard]] Index iterations() const { return state_.iterations; }
  [[nodiscard]] double step_seconds() const { return step_seconds_; }
  [[nodiscard]] double best_error() const { return state_.best_error; }
  [[nodiscard]] Point best() { return fetch(&Vectors::best); }
  /// Its duals are the Farkas vector, or its x is the ray, if the run has found one.
  [[nodiscard]] Point latest() { return fetch(&Vectors::trial); }

 private:
  Point fetch(double* Vectors::* array);

  const Program& program_;
  Problem problem_;
  std::unique_ptr<Steps> steps_;
  double step_seconds_;
  Rules rules_;
  State state_;
};

}  // namespace pivotry::lp::pdhg
