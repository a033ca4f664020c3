// The entry-by-entry passes of refinement, for both back ends. Each is called once for every entry
// of its first block.
#pragma once

#include "core/block.hpp"
#include "core/criteria.hpp"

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

/// Takes B − A·X and |A|·|X| + |B|. Leaves the componentwise backward errors in place of the
/// second, and zero for each residual that meets the goal.
template <class T>
struct JudgeResiduals {
  core::Block<T> to;
  core::Block<T> residuals;
  /// For each column, whether its units are extreme. A size is then 0 only if every term is.
  const int* extreme;
  core::Real<T> goal;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    const core::Real<T> size = core::magnitude(to(i, j));
    const auto error = core::row_error(core::magnitude(residuals(i, j)), size, core::kLift<T>,
                                       [&] { return extreme[j] != 0 && size != 0; });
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
