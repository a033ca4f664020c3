// What a check decides from its sums: whether to stop or restart, and the next primal weight.
//
// Lu, Peng and Yang, "cuPDLPx: a further enhanced GPU-based first-order solver for linear
// programming", 2025. Chen, Sun, Yuan, Zhang and Zhao, "HPR-LP: an implementation of an HPR method
// for solving linear programming", 2024.
#pragma once

#include "lp/pdhg/state.hpp"

namespace pivotry::lp::pdhg {

/// Of the norm of A, which the equilibration keeps at or below 1.
inline constexpr double kStepShare = 0.998;

/// Over one side, in a measured step from z to ẑ.
struct Movement {
  /// ‖ẑ − z‖², and ‖ẑ − anchor‖².
  double step;
  double distance;
  /// For the rows, Δy·A·(x̂ + Δx).
  double coupling;
};

/// Over one side, at ẑ.
struct Measures {
  /// Squared norms: of the rows' violations or of the wrong reduced costs, and the same in the
  /// model's units.
  double residual;
  double model_residual;
  /// The square of what that is relative to.
  double model_size;
  /// For the columns c·x̂, and for the rows Δy·A·x̂.
  double product;
  double dual_objective;
  /// The squared violations of x̂ as a ray. For the columns, also those of ŷ as a Farkas vector, and
  /// their part of its margin.
  double ray_residual;
  double farkas_residual;
  double farkas_margin;
};

/// Both are indexed by Side.
struct Sums {
  Movement movements[2];
  Measures measures[2];
};

class Control {
 public:
  PIVOTRY_HOST_DEVICE Control(State& state, const Rules& rules, const Sums& sums)
      : s_(state),
        rules_(rules),
        columns_(sums.measures[kColumns]),
        rows_(sums.measures[kRows]),
        primal_(sums.movements[kColumns]),
        dual_(sums.movements[kRows]) {}

  PIVOTRY_HOST_DEVICE void decide() {
    judge_point();
    const double error = fixed_point_error();
    if (s_.since_restart == 1) s_.first_error = s_.last_error = error;
    s_.restarts = s_.since_restart > 1 && repays_restart(error);
    s_.last_error = error;
    if (!s_.restarts) return;
    adapt_weight();
    s_.since_restart = 0;
  }

 private:
  PIVOTRY_HOST_DEVICE void judge_point() {
    const Yardsticks& by = rules_.yardsticks;
    const auto norm = [&](const Measures& side) {
      return by.in_model_units ? std::sqrt(side.model_residual) / (1 + std::sqrt(side.model_size))
                               : std::sqrt(side.residual);
    };
    s_.objective = columns_.product;
    const double primal = columns_.product * by.objective_unit + by.constant;
    const double dual =
        (columns_.dual_objective + rows_.dual_objective) * by.objective_unit + by.constant;
    s_.errors = {norm(rows_), norm(columns_),
                 std::fabs(primal - dual) / (1 + std::fabs(primal) + std::fabs(dual))};
    s_.is_best = s_.errors.worst() < s_.best_error;
    if (s_.is_best) s_.best_error = s_.errors.worst();

    // The costs and the bounds have norms near 1. So such a Farkas vector shows that no feasible
    // point is within the reciprocal of this from the origin, and such a ray that no dual one is.
    constexpr double kRayTolerance = 1e-7;
    const double margin = rows_.dual_objective + columns_.farkas_margin;
    if (s_.errors.worst() <= rules_.tolerance) {
      s_.stop = Ending::converged;
    } else if (std::sqrt(columns_.farkas_residual) < kRayTolerance * (margin - 1)) {
      s_.stop = Ending::infeasible;
    } else if (std::sqrt(columns_.ray_residual + rows_.ray_residual) <
               kRayTolerance * (-columns_.product - 1)) {
      s_.stop = Ending::unbounded;
    }
  }

  // ‖ẑ − z‖ in the norm in which a step is firmly nonexpansive. It has none if the step is too
  // long.
  PIVOTRY_HOST_DEVICE double fixed_point_error() {
    const double squares = primal_.step * s_.weight + dual_.step / s_.weight;
    const double square = squares + 2 * s_.step * (dual_.coupling - rows_.product);
    if (square < 0) s_.step = kStepShare;
    return std::sqrt(square < 0 ? squares : square);
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool repays_restart(double error) const {
    constexpr double kSufficient = 0.2;
    constexpr double kNecessary = 0.6;
    constexpr double kLongestShare = 0.2;
    return error <= kSufficient * s_.first_error ||
           (error <= kNecessary * s_.first_error && error > s_.last_error) ||
           static_cast<double>(s_.since_restart) >=
               kLongestShare * static_cast<double>(s_.iterations);
  }

  // The weight should make the two sides' distances to the optimum alike, and the distances since
  // the last restart stand for those. But the side with the longer step also moves further, so a
  // residual that lags far behind the other pulls the weight its way. All is in logarithms.
  PIVOTRY_HOST_DEVICE void adapt_weight() {
    constexpr double kLeastSquare = 1e-32;
    constexpr double kLeastError = 1e-16;
    constexpr double kFreeLag = 2;
    constexpr double kPull = 0.1;
    constexpr double kLoneChange =
        2;  // For a side that drifts while the other rests on its bounds.
    constexpr double kMostChange = 7;
    const double lag = std::log((s_.errors.primal + kLeastError) / (s_.errors.dual + kLeastError));
    double change = kPull * std::copysign(std::fmax(std::fabs(lag) - kFreeLag, 0.0), lag);
    const int movers = int{dual_.distance > kLeastSquare} - int{primal_.distance > kLeastSquare};
    if (movers != 0) {
      change += kLoneChange * movers;
    } else if (dual_.distance > kLeastSquare) {
      change += std::log(dual_.distance / primal_.distance) / 2 - std::log(s_.weight);
    }
    s_.weight *= std::exp(std::fmin(std::fmax(change, -kMostChange), kMostChange));
  }

  State& s_;
  const Rules& rules_;
  const Measures& columns_;
  const Measures& rows_;
  const Movement& primal_;
  const Movement& dual_;
};

}  // namespace pivotry::lp::pdhg
