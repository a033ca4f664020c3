// The entry-by-entry passes of refinement, for both back ends. Each is called once for every entry
// of its first block.
#pragma once

#include "core/block.hpp"
#include "core/criteria.hpp"
#include "dense/scaled.hpp"

namespace pivotry::dense {

template <class T>
struct SetIdentity {
  core::Block<T> to;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const { to(i, j) = T(i == j ? 1 : 0); }
};

/// The two blocks may be the same.
template <class T>
struct TakeMagnitudes {
  core::Block<T> to;
  core::Block<const T> from;
  /// If it is not 0, it stands for every entry but zero.
  core::Real<T> mark = 0;
  bool adds = false;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    const core::Real<T> size = core::magnitude(from(i, j));
    const T taken = T(mark != 0 && size != 0 ? mark : size);
    to(i, j) = adds ? core::add(to(i, j), taken) : taken;
  }
};

/// One of the two parts of a scaled matrix: the entries that underflow, lifted so that they keep
/// their digits, or the others.
template <class T>
struct TakePart {
  core::Block<T> to;
  core::Block<const T> from;
  bool is_transposed;
  Scaling scaling;
  bool takes_underflowing;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    const T entry = is_transposed ? from(j, i) : from(i, j);
    const int exponent = scaling.exponent(i, j);
    const int lift = takes_underflowing ? core::kLift<T> : 0;
    to(i, j) = core::underflows(entry, exponent) == takes_underflowing
                   ? core::times_power_of_two(entry, exponent + lift)
                   : T(0);
  }
};

/// Sets *found to 1 if the scaling may round an entry, whichever of its two factors comes first.
template <class T>
struct FindRounding {
  core::Block<const T> to;
  Scaling scaling;
  int* found;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    const int row = scaling.rows[i];
    const int column = scaling.columns[j];
    const int exponent = (row < 0 ? row : 0) + (column < 0 ? column : 0);
    if (exponent < 0 && core::underflows(to(i, j), exponent)) *found = 1;
  }
};

/// Takes B − A·X and |A|·|X| + |B|. Leaves the componentwise backward errors in place of the
/// second, and zero for each residual that meets the goal.
template <class T>
struct JudgeResiduals {
  core::Block<T> to;
  core::Block<T> residuals;
  /// For each column, whether its units are extreme. A size is then 0 only if every term is.
  const int* extreme;
  core::Real<T> goal;
  /// Set to 1 if a row is faint.
  int* has_faint;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    const core::Real<T> size = core::magnitude(to(i, j));
    const auto error = core::row_error(core::magnitude(residuals(i, j)), size, core::kLift<T>, [&] {
      *has_faint = 1;
      return extreme[j] != 0 && size != 0;
    });
    to(i, j) = T(error);
    if (error <= goal) residuals(i, j) = T(0);
  }
};

/// Adds a correction, whose columns have these BalancingExponents.
template <class T>
struct Correct {
  core::Block<T> to;
  core::Block<const T> step;
  const int* exponents;
  double noise;
  int round;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    to(i, j) = core::corrected(to(i, j), step(i, j), core::times_power_of_two(noise, -exponents[j]),
                               round);
  }
};

}  // namespace pivotry::dense
