// The steps' arguments, in the types that kernels use.
#pragma once

#include <bit>

#include "cuda/complex.cuh"
#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

using cuda::native;
using cuda::Native;

template <class T>
Operand<Native<T>> native(Operand<T> operand) {
  return {native(operand.stored), operand.transposed};
}

template <class T>
Scaled<Native<T>> native(Scaled<T> scaled) {
  return {native(scaled.matrix), scaled.scaling};
}

template <class T>
Pivot<Native<T>>* native(Pivot<T>* pivots) {
  return reinterpret_cast<Pivot<Native<T>>*>(pivots);
}

template <class T>
const Pivot<Native<T>>* native(const Pivot<T>* pivots) {
  return reinterpret_cast<const Pivot<Native<T>>*>(pivots);
}

/// The same for a reduction, which holds only pointers and numbers.
template <template <class> class Reduction, class T>
Reduction<Native<T>> native_reduction(Reduction<T> reduction) {
  return std::bit_cast<Reduction<Native<T>>>(reduction);
}

}  // namespace pivotry::dense::gpu
