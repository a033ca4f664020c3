// The steps' arguments, in the types that kernels use.
#pragma once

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

template <class T>
BalancingExponent<Native<T>> native(BalancingExponent<T> reduction) {
  return {reduction.exponents};
}

template <class T>
RowNorm<Native<T>> native(RowNorm<T> reduction) {
  return {reduction.norm, reduction.norms};
}

template <class T>
ProbeProduct<Native<T>> native(ProbeProduct<T> reduction) {
  return {reduction.part, native(reduction.in), native(reduction.out)};
}

}  // namespace pivotry::dense::gpu
