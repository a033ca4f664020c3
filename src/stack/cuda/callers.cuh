// The caller's arrays, as the screen's kernels read and write them.
#pragma once

#include <numbers>
#include <type_traits>

#include "dense/cuda/team/moderate.cuh"
#include "dense/cuda/team/team.cuh"
#include "stack/cuda/task.hpp"

namespace pivotry::stack::gpu {

/// Calls body(T()) for the type of the task's entries.
template <class W, class Body>
__device__ __forceinline__ void with_entry_type(const Task& task, Body body) {
  using Single = std::conditional_t<core::kIsComplex<W>, cuda::Complex<float>, float>;
  task.is_single ? body(Single()) : body(W());
}

/// A matrix of either layout.
template <class T>
struct Strided {
  T* data;
  int row_bytes;
  int column_bytes;

  __device__ static Strided of(Matrices all, Index item, int rows, int columns) {
    constexpr int kEntry = sizeof(T);
    T* const data = static_cast<T*>(all.data) + item * rows * columns;
    __builtin_assume(__isGlobal(data));
    return {data, all.is_column_major ? kEntry : kEntry * columns,
            all.is_column_major ? kEntry * rows : kEntry};
  }

  [[nodiscard]] __device__ Strided transposed(bool flips = true) const {
    return {data, flips ? column_bytes : row_bytes, flips ? row_bytes : column_bytes};
  }
  /// A loop along j takes one instruction for an address.
  [[nodiscard]] __device__ T& operator()(int i, int j) const {
    return *dense::team::skip(dense::team::skip(data, i, row_bytes), j, column_bytes);
  }
};

template <class T>
__device__ core::Wide<T> widen(T x) {
  return core::convert<core::Wide<T>>(x);
}

/// Entry (i, j) of a Hermitian matrix, from what lies there or, if `is_mirrored`, at (j, i).
template <class W>
__device__ W hermitian_entry(W stored, int i, int j, bool is_mirrored) {
  return i == j ? W(core::real_part(stored)) : is_mirrored ? core::conjugate(stored) : stored;
}

/// mantissa · 2^exponent.
template <class W>
struct Product {
  W mantissa = W(1);
  int exponent = 0;

  /// For a moderate x.
  __device__ static Product of(W x) {
    const int exponent = core::exponent_of(x);
    return {core::times_power_of_two(x, -exponent), exponent};
  }
  [[nodiscard]] __device__ Product times(Product other) const {
    return {core::multiply(mantissa, other.mantissa), exponent + other.exponent};
  }
  [[nodiscard]] __device__ Product normalized() const {
    return of(mantissa).times({W(1), exponent});
  }
};

/// Writes the forms that are wanted, and returns the final status.
template <class W>
__device__ Status deliver_determinant(const Task& task, Index item, Product<W> product,
                                      Status status) {
  product = product.normalized();
  W phase = product.mantissa;
  if (task.phases != nullptr) {
    double modulus = 0;
    if constexpr (core::kIsComplex<W>) {
      modulus = sqrt(core::squared_modulus(phase));
      phase = W(phase.real() / modulus, phase.imag() / modulus);
    } else {
      modulus = fabs(phase);
      phase = copysign(1.0, phase);
    }
    task.log_abs[item] = log(modulus) + product.exponent * std::numbers::ln2;
  }
  with_entry_type<W>(task, [&]<class T>(T) {
    if (task.phases != nullptr) static_cast<T*>(task.phases)[item] = core::convert<T>(phase);
    if (task.values == nullptr) return;
    const T value = core::convert<T>(core::times_power_of_two(product.mantissa, product.exponent));
    static_cast<T*>(task.values)[item] = value;
    const bool fits = core::is_finite(value) && !core::is_negligible(value);
    if (status == Status::ok && !fits && task.phases == nullptr) status = Status::out_of_range;
  });
  return status;
}

/// An entry of an answer with this status, as the caller gets it.
template <class T>
__device__ T delivered(const Task& task, Status status, core::Wide<T> entry) {
  const bool is_kept = status == Status::ok || task.keep_singular || task.goal == Goal::lu;
  return is_kept ? core::convert<T>(entry) : core::multiply(T(NAN), T(NAN));
}

__device__ inline void deliver_findings(const Task& task, Index item, Status status,
                                        float condition, float residual) {
  task.status[item] = status;
  if (task.wants_figures() || status != Status::ok)
    task.rcond[item] = 1 / fmax(1.0, double{condition});
  if (task.wants_figures()) task.residual[item] = residual;
}

}  // namespace pivotry::stack::gpu
