// What the proofs of one model and of a batch's both go by.
#pragma once

#include <cmath>

#include "core/host_device.hpp"

namespace pivotry::lp {

/// An error of this relative size is the arithmetic's, and far below any rounding of the data.
inline constexpr double kExact = 1e-20;

/// Refinement ends at a correction this far below the largest entry, and goes on while each is this
/// many times less than the last.
inline constexpr double kConverged = 1e-25;
inline constexpr double kLeastShrinkage = 16;

/// The error that it then claims for every entry.
PIVOTRY_HOST_DEVICE inline double refined_error(double last_correction, double largest_entry) {
  return std::fmax(1e-28 * largest_entry, 64 * last_correction);
}

/// That is an estimate, which an ill-conditioned basis can exceed by up to this factor.
inline constexpr double kMostUnderestimate = 1e10;

/// A term within this many bits of the error cannot be told from it.
inline constexpr int kMarginBits = 10;

/// Rounding gives a singular basis an inverse in double, with scaled entries far above this.
inline constexpr double kSuspectInverse = 1e7;

/// Whether the error is over a tenth of what an answer promises.
PIVOTRY_HOST_DEVICE inline bool spoils(double error, double value) {
  return error > 1e-10 * (1 + std::fabs(value));
}

/// What the rounding of double-double residuals, which the duals price, does to the objective.
PIVOTRY_HOST_DEVICE inline double objective_error(double largest_value, double sum_of_duals) {
  return 1e-30 * largest_value * sum_of_duals;
}

/// The relative change that the solver allows a number, in units of its epsilon. The check allows
/// twice as much, which leaves room to round the answer.
inline constexpr double kEpsilonsOfRounding = 4;
/// Where a row's terms dwarf every bound, as in a fit by high powers, their rounding would excuse
/// any miss. So terms count only up to this many times the largest bound that binds.
inline constexpr double kMostCancellation = 1e4;

}  // namespace pivotry::lp
