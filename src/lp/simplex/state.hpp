// What the iterations read and change, apart from the basis matrix.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// Arrays in one block of memory, so that one copy moves them between the host and a GPU.
struct State {
  [[nodiscard]] PIVOTRY_HOST_DEVICE static std::size_t bytes(int rows, int variables) {
    return (5 * sizeof(double) + 2) * variables + (sizeof(double) + sizeof(int)) * rows;
  }

  PIVOTRY_HOST_DEVICE State(std::byte* block, int row_count, int variable_count)
      : rows(row_count),
        variables(variable_count),
        lower(reinterpret_cast<double*>(block)),
        upper(lower + variables),
        cost(upper + variables),
        reduced(cost + variables),
        devex_weights(reduced + variables),
        values(devex_weights + variables),
        basic(reinterpret_cast<int*>(values + rows)),
        place(reinterpret_cast<Place*>(basic + rows)),
        rejected(reinterpret_cast<bool*>(place + variables)) {}

  [[nodiscard]] PIVOTRY_HOST_DEVICE double nonbasic_value(int j) const {
    if (place[j] == Place::at_lower) return lower[j];
    return place[j] == Place::at_upper ? upper[j] : 0;
  }

  /// The primal infeasibility: how far `value` lies above variable j's upper bound, or, with a
  /// minus sign, below its lower.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double excess(int j, double value) const {
    const double raised = value > lower[j] ? value : lower[j];
    return value - (raised < upper[j] ? raised : upper[j]);
  }

  /// Whether variable j is nonbasic and free to move up (+1) or down (−1).
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool can_move(int j, int direction) const {
    // Without a branch on the direction, which no CPU can predict.
    static_assert(static_cast<int>(Place::at_lower) == 1 &&
                  static_cast<int>(Place::at_upper) == 2 && static_cast<int>(Place::at_zero) == 3);
    const unsigned ways = lower[j] == upper[j] ? 0 : static_cast<unsigned>(place[j]);
    return (ways >> static_cast<unsigned>(direction < 0) & 1) != 0;
  }

  /// How fast the objective falls as variable j moves its better way, or 0 if it cannot.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double dual_infeasibility(int j) const {
    const int direction = reduced[j] < 0 ? 1 : -1;
    return can_move(j, direction) ? -direction * reduced[j] : 0;
  }

  /// Leaves nonbasic variable j at its bound if it has that one, or else puts it at the one nearest
  /// to zero.
  PIVOTRY_HOST_DEVICE void place_at_bound(int j) const {
    if (place[j] == Place::basic) return;
    if (place[j] != Place::at_zero && !std::isinf(nonbasic_value(j))) return;
    if (std::isinf(lower[j]) && std::isinf(upper[j])) {
      place[j] = Place::at_zero;
    } else {
      place[j] = std::abs(lower[j]) <= std::abs(upper[j]) ? Place::at_lower : Place::at_upper;
    }
  }

  /// During crossover, the value of a nonbasic variable, which if at_zero may be anywhere between
  /// its bounds. It takes the room of a weight, for which there is no use yet.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double& superbasic_value(int j) const {
    return devex_weights[j];
  }

  int rows;
  int variables;

  /// For each variable: the bounds and cost as they are perturbed, the reduced cost, and the Devex
  /// weight of the primal method.
  double* lower;
  double* upper;
  double* cost;
  double* reduced;
  double* devex_weights;
  /// For each position in the basis: the value and the variable.
  double* values;
  int* basic;
  /// For each variable. One whose pivot was rejected does not start an iteration.
  Place* place;
  bool* rejected;
};

/// The pushes are crossover's.
enum class Iteration : std::uint8_t { dual, primal, dual_push, primal_push };

/// Whether it starts from a position in the basis, and not from a nonbasic variable.
PIVOTRY_HOST_DEVICE constexpr bool is_dual(Iteration kind) {
  return kind == Iteration::dual || kind == Iteration::dual_push;
}

PIVOTRY_HOST_DEVICE constexpr bool is_push(Iteration kind) {
  return kind == Iteration::dual_push || kind == Iteration::primal_push;
}

/// What one run of iterations works to.
struct Rules {
  /// How far its ratio test may go past a breakpoint.
  [[nodiscard]] double ratio_tolerance(Iteration kind) const {
    return is_dual(kind) ? dual_tolerance : primal_tolerance;
  }

  /// The infeasibilities that count as none.
  double primal_tolerance = 0;
  double dual_tolerance = 0;
  /// A ratio test ignores entries below this.
  double negligible = 0;
  /// The smallest pivot that is taken. It grows where the inverse is large.
  double smallest_pivot = 0;
  /// Whether any variable has two distinct bounds to flip between.
  bool has_boxes = false;
  /// Whether the inverse has had no update, so that inverting again would not improve it.
  bool fresh = false;
  int iterations = 0;
};

enum class Stop : std::uint8_t {
  none,         ///< The iteration was made. Of a run: all its iterations were.
  finished,     ///< Only rejected variables are still infeasible, if any.
  unblocked,    ///< Nothing limits the step, so the dual or the primal is unbounded.
  small_pivot,  ///< The pivot is too small to take.
  inaccurate,   ///< The inverse has drifted too far for this pivot.
};

/// How a run ended. The iteration that stopped it changed nothing.
struct Run {
  Stop stop = Stop::none;
  int iterations = 0;
  /// The variable that the last iteration started from: leaving if dual, and entering if primal.
  int variable = -1;
  /// By the cost model, or 0 for a basis that has been dense from the start.
  double seconds = 0;
};

}  // namespace pivotry::lp
