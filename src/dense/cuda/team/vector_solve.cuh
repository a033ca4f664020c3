// A team's solve for one vector with a triangle of its factors, or with that triangle's transpose.
#pragma once

#include "dense/cuda/team/augmented.cuh"

namespace pivotry::dense::team {

template <class W>
struct Sum {
  W value;

  [[nodiscard]] __device__ Sum merged(Sum other) const { return {core::add(value, other.value)}; }
};

/// x ← L⁻¹·x or U⁻¹·x. It starts and ends with the team's barrier.
template <class W>
__device__ __noinline__ void solve_vector(const Team& all, const Augmented<W>& matrix, W* const x,
                                          const bool is_upper, const bool transposes) {
  const Team team = all;
  const Augmented<W> m = matrix;
  constexpr int kBatch = 128 / sizeof(W);
  const int n = m.order;
  const auto index = [&](int i) { return is_upper == transposes ? i : n - 1 - i; };
  const auto entry = [&](int i, int k) {
    return m[index(transposes ? k : i)][index(transposes ? i : k)];
  };
  team.sync();
  for (Indices part = Indices{0, n}.head(kWarpSize); !part.empty();
       part = Indices{part.last, n}.head(kWarpSize)) {
    if (team.warp() == 0) {
      const int i = min(part.first + cuda::lane_id(), n - 1);
      W own = x[index(i)];
      const W scale = is_upper ? reciprocal(entry(i, i)) : W(1);
#pragma unroll 1
      for (int first = part.first; first < part.last; first += kBatch) {
        W entries[kBatch];
#pragma unroll
        for (int u = 0; u < kBatch; ++u) entries[u] = entry(i, min(first + u, i));
#pragma unroll
        for (int u = 0; u < kBatch; ++u) {
          const W known = cuda::shuffle(core::multiply(own, scale), first + u - part.first);
          if (first + u < i) own = minus_product(own, entries[u], known);
        }
      }
      __syncwarp();
      if (cuda::lane_id() < part.size()) x[index(i)] = core::multiply(own, scale);
    }
    team.sync();
    reduce_lines<Sum<W>>(
        team, n - part.last, part.size(),
        [&](int i, int k) {
          return core::multiply(entry(part.last + i, part.first + k), x[index(part.first + k)]);
        },
        [](Sum<W>& sum, W term, int, int) { sum = sum.merged({term}); },
        [&](int i, Sum<W> sum) {
          W& unknown = x[index(part.last + i)];
          unknown = core::add(unknown, core::negate(sum.value));
        });
    team.sync();
  }
}

}  // namespace pivotry::dense::team
