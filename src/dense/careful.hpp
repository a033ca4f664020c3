// The last resort of the dense calls: the batched calls' careful method, on the host's threads. Its
// pivots cannot grow and no spread of sizes is too wide for it, but it is not blocked. Each call
// throws MemoryError, before it writes, if the host has no room for three matrices in double.
#pragma once

#include "core/backend.hpp"
#include "core/scalar.hpp"
#include "dense/scaled.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

/// Replaces `b` by the solution.
template <class T>
DenseResult solve_carefully(core::Backend& backend, Operand<const T> a, Operand<T> b,
                            const Progress& progress);

/// det A = mantissa · 2^exponent.
template <class T>
struct SplitDeterminant {
  DenseResult result;
  core::Wide<T> mantissa = 0;
  Index exponent = 0;
};

template <class T>
SplitDeterminant<T> find_determinant_carefully(core::Backend& backend, Operand<const T> a,
                                               const Progress& progress);

}  // namespace pivotry::dense
