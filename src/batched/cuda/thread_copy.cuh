// A matrix's equilibrated copy in a thread's registers. A reference to the task would keep both in
// memory, so each call takes the task.
#pragma once

#include "batched/cuda/condition_bound.cuh"
#include "batched/cuda/thread_inverses.cuh"
#include "batched/cuda/unrolled.cuh"
#include "batched/determinant.hpp"
#include "batched/equilibrate.hpp"
#include "batched/verify.hpp"
#include "pivotry/tiny/elimination.hpp"

namespace pivotry::batched::gpu {

template <class T, int N>
class ThreadCopy {
  using Entries = arithmetic::Matrix<T, N>;
  using Numbers = arithmetic::Matrix<arithmetic::Number<T>, N>;
  using Factors = arithmetic::LuFactors<arithmetic::Number<T>, N>;

 public:
  __device__ __forceinline__ ThreadCopy(const Task<T>& task, const Entries& a) : a_(a) {
    Equilibrator(Unrolled<N>(), task, places()).run();
  }

  /// Delivers the determinant and returns true, if the condition bound passes it and the units
  /// are alike.
  __device__ __forceinline__ bool certify_determinant(const Task<T>& task, Index item) {
    const bool alike = places().units(Fixed<N>(N)).are_alike();
    const ConditionBound<T, N> bound(a_);
    const Factors factors = factor();
    if (!bound.passes(factors) || !alike) return false;
    deliver(task, item, factors);
    return true;
  }

  /// Gives the verdict, and returns the inverse if that is the task.
  __device__ __forceinline__ Entries invert_and_verify(const Task<T>& task, Index item,
                                                       bool with_determinant = true) {
    const Factors factors = factor();
    Numbers found;
    if constexpr (N == 2) {
      inverse_status_ = invert_by_adjugate(arithmetic::same_bits<Numbers>(a_), factors, found);
    } else if (task.side == InverseSide::left) {
      inverse_status_ = arithmetic::invert(factors, factors.determinant.status(), found);
    } else {
      inverse_status_ = invert_by_columns(factors, found);
    }
    inverse_ = arithmetic::same_bits<Entries>(found);
    if (with_determinant) deliver(task, item, factors);
    Verifier(Unrolled<N>(), task, item, places()).run();
    return inverse_;
  }

 private:
  __device__ __forceinline__ Places<T> places() {
    return {.a = {&a_.at[0][0], N, 1},
            .x = {&inverse_.at[0][0], N, 1},
            .scaled = {&a_.at[0][0], N, 1},
            .inverse = {&inverse_.at[0][0], N, 1},
            .sides = {},
            .row_scales = row_scales_,
            .column_scales = column_scales_,
            .side_scales = nullptr,
            .determinant_exponent = &determinant_exponent_,
            .inverse_status = &inverse_status_};
  }

  [[nodiscard]] __device__ __forceinline__ Factors factor() const {
    return arithmetic::factor_lu<true>(arithmetic::same_bits<Numbers>(a_));
  }

  __device__ __forceinline__ void deliver(const Task<T>& task, Index item,
                                          const Factors& factors) const {
    // The Equilibrator adds them up only for a determinant alone.
    int exponent = factors.determinant.exponent;
#pragma unroll
    for (int k = 0; k < N; ++k) exponent -= row_scales_[k] + column_scales_[k];
    deliver_determinant(task, item, {factors.determinant.mantissa, exponent});
  }

  Entries a_;
  Entries inverse_;
  int row_scales_[N];
  int column_scales_[N];
  int determinant_exponent_ = 0;
  Status inverse_status_ = Status::ok;
};

}  // namespace pivotry::batched::gpu
