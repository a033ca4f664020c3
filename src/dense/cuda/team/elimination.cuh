// Right-looking blocked elimination inside one kernel. The leading block eliminates a panel strip
// by strip, each block substitutes in a share of the columns, and all of them update the rest.
#pragma once

#include "dense/cuda/team/hermitian_rows.cuh"
#include "dense/cuda/team/strips.cuh"
#include "dense/cuda/team/update.cuh"

namespace pivotry::dense::team {

/// For a block alone: Cholesky's form in the panel's diagonal block.
template <class W>
__device__ void eliminate_hermitian_panel(const Augmented<W>& m, Indices panel) {
  for (Indices rest = panel;;) {
    const Indices strip = rest.head(kStripWidth);
    eliminate_hermitian_strip(m, strip);
    rest.first = strip.last;
    if (rest.empty()) return;
    const Indices right{rest.first, padded(rest.last)};
    substitute(m, strip, right, Sweep::cholesky);
    update(nullptr, m, {rest, right, strip, true});
  }
}

/// For a block alone: LU in the panel's columns.
template <class W>
__device__ void eliminate_panel(const Augmented<W>& m, Indices panel, const Pivoting& pivoting) {
  constexpr int kNarrow = core::kIsComplex<W> ? kStripWidth / 2 : kStripWidth;
  for (Indices rest = panel; !rest.empty();) {
    const bool is_tall = m.order - rest.first > blockDim.x;
    const Indices strip = rest.head(is_tall ? kNarrow : kStripWidth);
    is_tall ? eliminate_strip<2, kNarrow>(m, strip, pivoting)
            : eliminate_strip<1, kStripWidth>(m, strip, pivoting);
    rest.first = strip.last;
    if (rest.empty()) return;
    const Indices right{rest.first, padded(rest.last)};
    substitute(m, strip, right, Sweep::forward);
    update(nullptr, m, {{strip.last, m.order}, right, strip});
  }
}

/// The panel that a block can keep in registers in Cholesky's form, and its most further columns.
inline constexpr int kBandHeight = 64;
inline constexpr int kMostShare = 64;

template <class W>
using Band = HermitianRows<W, kBandHeight, kBandHeight + kMostShare>;

/// It belongs in shared memory.
template <class W>
struct Elimination {
  Team team;
  Augmented<W> matrix;
  /// A multiple of kStripWidth.
  int panel_width;
  Pivoting pivoting;
  /// LU leaves the places here too.
  int* origins;
  /// Where shared memory has room for a Band, or 0. With it, blocks have kMostThreads, and
  /// Cholesky's form takes bands where the shares allow.
  int band_start;

  /// Takes [A | B] to [L and U | L⁻¹·P·B], where B has the columns up to `end`. If it `inverts`, B
  /// starts as zeros and stands for Pᵀ: step k puts the 1 in column k, and the later columns need
  /// no work until then.
  __device__ __noinline__ void lu(int end, bool inverts) const {
    for (Indices panel = next({0, 0}); !panel.empty(); panel = next(panel)) {
      if (team.leads()) {
        eliminate_panel(matrix, panel, pivoting);
        const int last = team.blocks == 1 ? panel.last : matrix.order;
#pragma unroll 1
        for (int k = panel.first + static_cast<int>(threadIdx.x); k < last; k += blockDim.x) {
          origins[k] = matrix.places()[k];
          if (inverts && k < panel.last) matrix[k][padded(matrix.order) + k] = W(1);
        }
      }
      team.sync();
      if (!team.leads()) {
#pragma unroll 1
        for (int k = panel.first + static_cast<int>(threadIdx.x); k < matrix.order; k += blockDim.x)
          matrix.places()[k] = origins[k];
        __syncthreads();
      }
      apply(panel, right_of(panel, end, inverts), Sweep::forward);
    }
  }

  /// The same in Cholesky's form, from A's upper triangle. If it `inverts`, B is the identity.
  /// Returns whether A is positive definite.
  [[nodiscard]] __device__ __noinline__ bool cholesky(int end, bool inverts) const {
    for (int first = 0; first < matrix.order;) {
      Indices panel = Indices{first, matrix.order}.head(kBandHeight);
      if (band_start != 0 && right_of(panel, end, inverts).size() <= team.blocks * kMostShare) {
        eliminate_band(panel, right_of(panel, end, inverts));
        update(&team, matrix,
               {{panel.last, matrix.order}, right_of(panel, end, inverts), panel, true});
      } else {
        panel = next({0, first});
        if (team.leads()) eliminate_hermitian_panel(matrix, panel);
        team.sync();
        apply(panel, right_of(panel, end, inverts), Sweep::cholesky);
      }
      first = panel.last;
    }
    return core::real_part(matrix[matrix.order - 1][matrix.order - 1]) > 0;
  }

  /// Multiplies the columns by U⁻¹.
  __device__ __noinline__ void substitute_back(Indices columns) const {
    for (int last = matrix.order; last > 0;) {
      const Indices panel = Indices{0, last}.tail(panel_width);
      apply(panel, columns, Sweep::backward);
      last = panel.first;
    }
  }

 private:
  [[nodiscard]] __device__ Indices next(Indices panel) const {
    return Indices{panel.last, matrix.order}.head(panel_width);
  }

  [[nodiscard]] __device__ Indices right_of(Indices panel, int end, bool inverts) const {
    return {padded(panel.last), inverts ? padded(matrix.order) + padded(panel.last) : end};
  }

  [[nodiscard]] __device__ Indices own_share(Indices columns) const {
    if (team.blocks == 1) return columns;
    const int width = padded((columns.size() + team.blocks - 1) / team.blocks);
    return Indices{columns.first + team.block * width, columns.last}.head(width);
  }

  // Does to the columns what eliminating the panel did to its own, or going backward what clearing
  // its columns of U would.
  __device__ void apply(Indices panel, Indices columns, Sweep sweep) const {
    const bool is_backward = sweep == Sweep::backward;
    const Indices own = own_share(columns);
    for (Indices rest = panel; !own.empty() && !rest.empty();) {
      const Indices strip = is_backward ? rest.tail(kStripWidth) : rest.head(kStripWidth);
      rest = is_backward ? Indices{rest.first, strip.first} : Indices{strip.last, rest.last};
      substitute(matrix, strip, own, sweep);
      if (!rest.empty()) update(nullptr, matrix, {rest, own, strip});
    }
    team.sync();
    const Indices rows = is_backward ? Indices{0, panel.first} : Indices{panel.last, matrix.order};
    if (!rows.empty()) update(&team, matrix, {rows, columns, panel, sweep == Sweep::cholesky});
  }

  // With no pivots to agree on, each block eliminates the diagonal block for itself, beside its
  // share of the columns. The leader writes that block once all have read it.
  __device__ __noinline__ void eliminate_band(Indices panel, Indices right) const {
    const Indices own = own_share(right);
    if (own.empty() && !team.leads()) {
      team.sync();
      return;
    }
    const Augmented<W> m = matrix;
    const auto column = [&](int j) {
      return j < kBandHeight ? panel.first + j : own.first + j - kBandHeight;
    };
    const auto has = [&](int j) {
      return j < panel.size() || (j >= kBandHeight && column(j) < own.last);
    };
    auto& shared =
        *reinterpret_cast<typename Band<W>::Shared*>(cuda::dynamic_shared<char>() + band_start);
    Band<W> rows(shared, panel.size(), has,
                 [&](int i, int j) { return m.stored(panel.first + i) + column(j); });
    rows.eliminate();
    const auto store = [&](bool is_diagonal) {
      rows.store([&](int i, int j, W upper, W lower) {
        if ((j < kBandHeight) != is_diagonal || !has(j)) return;
        m.stored(panel.first + i)[column(j)] = upper;
        if (j > i && column(j) < m.order) m.stored(column(j))[panel.first + i] = lower;
      });
    };
    store(false);
    team.sync();
    if (team.leads()) store(true);
  }
};

}  // namespace pivotry::dense::team
