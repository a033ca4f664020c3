// When an elimination's answer stands, when it is refined, and when its matrix is scaled again. The
// dense and the batched calls share these, so a matrix meets the same tests alone and in a batch.
#pragma once

#include <climits>
#include <cmath>

#include "core/block.hpp"
#include "core/scalar.hpp"

namespace pivotry::core {

/// What a backward error must stay under. Rounding alone keeps it within LAPACK's 30·n·u, but an
/// answer that has nothing to do with the matrix scores only about 1/√n, which may be less in
/// float.
template <class T>
PIVOTRY_HOST_DEVICE double backward_limit(Index order) {
  const auto n = static_cast<double>(order);
  return fmin(30 * n * kUnitRoundoff<T>, 0.25 / std::sqrt(n));
}

/// Whether rounding errors could have given a singular matrix this rcond. Those of equal entries
/// add up, to about n/50 roundoffs in the Laplacian of a complete graph.
template <class T>
PIVOTRY_HOST_DEVICE bool may_be_singular(double rcond, Index order) {
  return rcond < (16 + static_cast<double>(order) / 4) * kUnitRoundoff<T>;
}

// Scaling. One pass over the rows and one over the columns suit a full matrix, but can leave one
// with zeros far from its least condition number. That is the spectral radius of |A⁻¹|·|A|, and
// the columns' scales that give it are the Perron vector, which one step of the power method
// already comes near.
//
// Bauer, "Optimally scaled matrices", 1963.

/// Substitution takes each column with its largest entry this far up the exponent's range, which
/// leaves room both for the solution to be larger and for entries that are far smaller.
template <class T>
inline constexpr int kLift = FloatFormat<Real<T>>::kBias / 2;

/// Whether a right-hand side whose largest entry has this exponent is at the edge of underflow
/// itself, as the tail of a Gaussian is. A solution that rounds to zero is then no loss.
template <class T>
PIVOTRY_HOST_DEVICE bool is_faint_side(int exponent) {
  return exponent <= FloatFormat<Real<T>>::kFractionBits - FloatFormat<Real<T>>::kBias;
}

/// The least and the largest of some exponents.
struct Span {
  int least;
  int largest;

  PIVOTRY_HOST_DEVICE static Span of(const int* exponents, auto count) {
    if (count == 0) return {0, 0};
    Span span{exponents[0], exponents[0]};
    for (int i = 1; i < count; ++i) {
      span.least = exponents[i] < span.least ? exponents[i] : span.least;
      span.largest = exponents[i] > span.largest ? exponents[i] : span.largest;
    }
    return span;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int width() const { return largest - least; }
};

/// Scales whose exponents differ by no more are in like units.
inline constexpr int kAlikeExponents = 6;

/// What the exponents that equilibrate a matrix say of its units.
struct Units {
  Span rows;
  Span columns;

  /// If not, the scaling decided the pivots, and the answer must show that it did no harm.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool are_alike() const {
    return rows.width() <= kAlikeExponents && columns.width() <= kAlikeExponents;
  }
  /// Whether what underflows in the scaled matrix or its inverse may matter in the caller's units.
  template <class T>
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool are_extreme() const {
    using Format = FloatFormat<Real<T>>;
    return rows.width() + columns.width() > Format::kBias - 3 * Format::kFractionBits ||
           rows.least < -kLift<T>;
  }
  /// The same for a right-hand side that this exponent balances, and for its solution.
  template <class T>
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool are_extreme(int side) const {
    const int lifted = side + kLift<T>;
    return are_extreme<T>() || rows.least + lifted < 0 || columns.largest > lifted;
  }
};

/// How far rcond may overstate the condition before the answer must show that it took no harm.
inline constexpr double kConditionExcess = 1024;
/// A matrix is scaled and eliminated again if that promises to lower its condition number so far.
inline constexpr double kWorthRescaling = 32;
/// An inverse shows a condition number only up to about 1/u, so a larger one takes several rounds.
inline constexpr int kScalingRounds = 12;

// Refinement. A solution is judged by its componentwise backward error, the largest
// |b − A·x|ᵢ / (|A|·|x| + |b|)ᵢ, which no choice of units changes. Each step solves for the
// residual of only the rows that fail. The rounding errors of the large rows then cannot drown the
// small ones, and each step reaches components that are smaller by about u / rcond.
//
// Oettli and Prager, "Compatibility of approximate solution of linear equations with given error
// bounds for coefficients and right-hand sides", 1964. Skeel, "Iterative refinement implies
// numerical stability for Gaussian elimination", 1980.

/// Whether entry·2^exponent is below the normal numbers, where scaling may round it.
template <class T>
PIVOTRY_HOST_DEVICE bool underflows(T entry, int exponent) {
  return magnitude(entry) != 0 && exponent_of(entry) + exponent <= -FloatFormat<Real<T>>::kBias;
}

/// |residual| / size for one row of a scaled system, whose unknowns reach about 2^lift. A row is
/// faint if what underflowed could have spoiled it, and it then fails if `doubts_faint()`.
/// Otherwise it is judged down to where its own residual would underflow.
template <class R>
PIVOTRY_HOST_DEVICE R row_error(R residual, R size, int lift, auto doubts_faint) {
  using Format = FloatFormat<R>;
  const R faint = times_power_of_two(R{1}, Format::kFractionBits + 2 - Format::kBias);
  if (size < times_power_of_two(faint, lift) && doubts_faint()) return 1;
  return residual / (size < faint ? faint : size);
}

/// A row fails above this. It is more than the rounding error of the residual itself.
template <class T>
PIVOTRY_HOST_DEVICE double refinement_goal(Index order) {
  return fmin(8 * static_cast<double>(order) * kUnitRoundoff<T>, backward_limit<T>(order) / 2);
}

inline constexpr int kRefinementSteps = 200;
/// Refinement need not converge where rcond is under this many unit roundoffs. If it then does not,
/// the matrix counts as singular.
inline constexpr double kRefinementMargin = 1024;

/// The share of a correction's largest entry that is rounding noise in its others.
template <class T>
PIVOTRY_HOST_DEVICE double correction_noise(double rcond) {
  return fmin(16 * kUnitRoundoff<T> / rcond, 0x1p-6);
}

/// x + step, or 0 where that is only the step's noise. A row whose true terms are all zero passes
/// only once they are exactly so. In every second round a zero takes even a tiny step, since a
/// solution that truly decays would otherwise gain only a few digits' worth of entries in each.
template <class T>
PIVOTRY_HOST_DEVICE T corrected(T x, T step, double noise, int round) {
  const T sum = add(x, step);
  const double size = magnitude(sum);
  if (round % 2 == 0 && magnitude(x) == 0) return sum;
  return size < noise && size <= 2 * magnitude(step) ? T(0) : sum;
}

/// Tells when the residual has stopped falling.
class Stagnation {
 public:
  /// Takes the exponent of each step's residual.
  PIVOTRY_HOST_DEVICE bool after(int exponent) {
    constexpr int kPatience = 4;
    idle_ = exponent < least_ ? 0 : idle_ + 1;
    least_ = exponent < least_ ? exponent : least_;
    return idle_ == kPatience;
  }

 private:
  int least_ = INT_MAX;
  int idle_ = 0;
};

}  // namespace pivotry::core
