// A team's closer look at the condition of its matrix.
#pragma once

#include "dense/cuda/team/vector_solve.cuh"
#include "stack/cuda/workspace.cuh"

namespace pivotry::stack::gpu {

/// Σ weight(k)·Σⱼ |(P·A)ₖⱼ|·|factor(k, j)|.
template <class W, class Factor, class Weight>
__device__ __forceinline__ double weigh_entries(const Workspace<W>& w, Factor factor,
                                                Weight weight) {
  w.team.sync();
  with_source<W>(w.task, w.item, [&](auto, const auto& a) {
    using Sum = dense::team::Sum<double>;
    reduce_lines<Sum>(
        w.team, w.order(), w.order(),
        [&](int k, int j) {
          return core::magnitude(widen(a.load(w.origins[k], j))) * core::magnitude(factor(k, j));
        },
        [](Sum& sum, double term, int, int) { sum.value += term; },
        [&](int k, Sum sum) { w.line_sums[k] = sum.value * weight(k); });
  });
  w.team.sync();
  return sum_over(w.order(), [&](int k) { return w.line_sums[k]; });
}

/// Σ|aᵢⱼ|·|xⱼᵢ|, from the inverse.
template <class W>
__device__ __noinline__ float sensitivity_of() {
  const Workspace<W> w = Workspace<W>::get();
  const auto m = w.matrix;
  return static_cast<float>(weigh_entries(
      w, [&](int k, int j) { return m[j][w.first_side() + k]; }, [](int) { return 1.0; }));
}

struct Estimate {
  float inverse_norm;
  float sensitivity;
};

/// One round of Hager's method, as in dense/condition.cpp, from the first probe's solution. Where
/// the condition matters, Â⁻¹ is nearly the product y·zᵀ / max|z| of its two vectors, and so they
/// give the sensitivity too.
template <class W>
__device__ __noinline__ Estimate estimate_condition() {
  const Workspace<W> w = Workspace<W>::get();
  const int n = w.order();
  const auto m = w.matrix;
  const Workspace<W>& shared = Workspace<W>::get();
  W* const z = w.vectors[0];
  W* const y = w.vectors[1];
  const auto row_unit = [&](int k) { return inverse_of_power(w.row_scales[w.origins[k]]); };
  const auto column_unit = [&](int k) { return inverse_of_power(w.column_scales[k]); };

  for (int k = w.team.rank(); k < n; k += w.team.size()) {
    const W entry = core::times_real(m[k][w.first_side()], column_unit(k));
    z[k] = core::times_real(core::conjugate(entry), column_unit(k) / (modulus(entry) + 0x1p-400));
  }
  dense::team::solve_vector(shared.team, shared.matrix, z, true, true);
  dense::team::solve_vector(shared.team, shared.matrix, z, false, true);

  // A size in the high half, and its index in the low.
  unsigned long long steepest = 0;
  for (int k = cuda::lane_id(); k < n; k += cuda::kWarpSize) {
    const auto size = static_cast<float>(modulus(core::times_real(z[k], row_unit(k))));
    steepest = max(steepest, static_cast<unsigned long long>(__float_as_uint(size)) << 32 | k);
  }
  steepest = cuda::merge_lanes(steepest, [](auto p, auto q) { return max(p, q); });
  const float gradient = __uint_as_float(steepest >> 32);
  for (int k = w.team.rank(); k < n; k += w.team.size())
    y[k] = W(k == static_cast<int>(steepest) ? row_unit(k) : 0);
  dense::team::solve_vector(shared.team, shared.matrix, y, false, false);
  dense::team::solve_vector(shared.team, shared.matrix, y, true, false);

  const double norm =
      sum_over(n, [&](int k) { return modulus(core::times_real(y[k], column_unit(k))); });
  const double weighted = weigh_entries(
      w, [&](int, int j) { return y[j]; }, [&](int k) { return core::magnitude(z[k]); });
  return {worse(gradient, static_cast<float>(norm)), static_cast<float>(weighted / gradient)};
}

}  // namespace pivotry::stack::gpu
