// What the first-order iterations read and change, on the CPU and on a GPU.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/host_device.hpp"
#include "lp/ending.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp::pdhg {

enum Side : std::uint8_t { kColumns, kRows };

/// An array of each, for the columns or for the rows. The unknown of a column is its value, and
/// that of a row its dual.
struct Vectors {
  static constexpr int kArrays = 10;

  // NOLINTNEXTLINE(readability-non-const-parameter): the arrays are written.
  [[nodiscard]] static Vectors in(double* block, Index lines) {
    const auto next = [&] { return (block += lines) - lines; };
    return {next(), next(), next(), next(), next(), next(), next(), next(), next(), next()};
  }

  /// Of a column's value, or of a row's activity.
  double* lower;
  double* upper;
  /// A row's is zero.
  double* cost;
  /// A residual times this is in the model's units.
  double* unit;
  /// The latest PDHG step's result, which meets the bounds on its side, and the best so far.
  double* trial;
  double* best;
  /// Halpern's iterate, and its value at the last restart.
  double* current;
  double* anchor;
  /// What the other side's products read: the reflected values, or the current duals.
  double* exposed;
  /// trial − current.
  double* change;
};

/// How far a point is from optimal. Each is relative.
struct Errors {
  [[nodiscard]] PIVOTRY_HOST_DEVICE double worst() const {
    return std::isnan(primal + dual + gap) ? kInfinity : std::fmax(std::fmax(primal, dual), gap);
  }

  double primal = kInfinity;
  double dual = kInfinity;
  double gap = kInfinity;
};

/// Turns the sums of a check into Errors.
struct Yardsticks {
  /// Whether the residuals are as the checker has them, or else those of the equilibrated problem.
  bool in_model_units = false;
  /// The objective is cost·x · objective_unit + constant.
  double objective_unit = 1;
  double constant = 0;
};

struct Rules {
  Yardsticks yardsticks;
  double tolerance = 0;
  /// The run ends once the count of iterations is here.
  Index last_iteration = 0;
};

struct State {
  /// The primal step is step / weight, and the dual one step · weight. It is 0 before the start.
  double step = 0;
  double weight = 1;
  Index iterations = 0;
  Index since_restart = 0;
  /// The fixed-point error after the restart's first step, and at the last check.
  double first_error = 0;
  double last_error = 0;

  Ending stop = Ending::none;
  /// Of the latest trial point.
  Errors errors;
  double objective = 0;
  double best_error = kInfinity;
  bool is_best = false;
  bool restarts = false;
};

}  // namespace pivotry::lp::pdhg
