// The barrier method: an infeasible primal-dual predictor-corrector, with centrality correctors.
#pragma once

#include <array>
#include <optional>

#include "lp/barrier/start.hpp"
#include "lp/ending.hpp"
#include "lp/limits.hpp"

namespace pivotry::lp::barrier {

class Barrier {
 public:
  /// Call it and all the rest inside the context's run(). It borrows the limits and the program, in
  /// whose units all points are. Throws MemoryError before any factorisation, if that cannot fit,
  /// and Cancelled if a limit ends the first.
  Barrier(Context& context, const Program& program, const Analysis& analysis, Limits& limits);

  /// Goes on until the error is within the tolerance, or has stalled, or the point has run off
  /// along a ray. Returns Ending::none at a limit.
  Ending run(double tolerance);

  /// After a run that has converged: the values of all variables at a vertex of the optimal face,
  /// or none if crossover gets there sooner, its time counted so many times. That ends the method's
  /// use.
  [[nodiscard]] std::vector<double> find_vertex(double eagerness);

  [[nodiscard]] Index iterations() const { return iterations_; }
  [[nodiscard]] double best_error() const { return course_.best_error; }
  [[nodiscard]] Point best() const { return point_of(best_); }
  [[nodiscard]] Point latest() const { return point_of(v_.point.unknown); }

 private:
  struct Direction {
    Variables changes;
    Goal goal;
    /// The longest steps that keep the slacks and the multipliers positive, up to about 1.
    double primal_step = 0;
    double dual_step = 0;
    Sums sums = {};
  };

  void measure();
  void note_gains();
  [[nodiscard]] double primal_size() const;
  [[nodiscard]] double dual_size() const;
  void ease(const Sums& before);
  [[nodiscard]] Ending ending(double tolerance) const;
  void iterate();
  bool predict();
  void correct();
  double find(Direction& direction, Aim aim);
  [[nodiscard]] double products_after(const Direction& direction) const;
  [[nodiscard]] Point point_of(const double* unknowns) const;

  const Program& program_;
  Limits& limits_;
  Resident memory_;
  Newton newton_;
  Vectors& v_;
  cost::Barrier work_;
  double iteration_seconds_;
  int correctors_;
  std::array<Direction, 2> directions_;
  double* best_;
  Start start_;

  Damping damping_;
  Allowed allowed_;
  Sums measured_;
  Index iterations_ = 0;
  /// The objective for the log, once the costs are no longer the model's.
  std::optional<double> optimum_;

  /// How a run has gone.
  struct Course {
    /// The proximal terms as a multiple of their usual size, and the share of that which δ and ρ
    /// have.
    double regularisation = 1;
    std::array<double, 2> shares = {1, 1};
    double error = kInfinity;
    double best_error = kInfinity;
    /// The residuals and the products when each last fell by a good part, and the iterations since.
    std::array<double, 3> marks = {kInfinity, kInfinity, kInfinity};
    int idle = 0;
  } course_;
};

}  // namespace pivotry::lp::barrier
