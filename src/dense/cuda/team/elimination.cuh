// Right-looking blocked elimination inside one kernel. The leading block eliminates a panel strip
// by strip, each block substitutes in a share of the columns, and all of them update the rest.
#pragma once

#include "dense/cuda/team/strips.cuh"
#include "dense/cuda/team/update.cuh"

namespace pivotry::dense::team {

/// For a block alone: Cholesky's form in the panel's diagonal block, and its rows up to `end`.
template <class W>
__device__ void eliminate_hermitian_panel(const Augmented<W>& m, Indices panel, int end) {
  for (Indices strip = panel.head(kStripWidth); !strip.empty();
       strip = Indices{strip.last, panel.last}.head(kStripWidth)) {
    eliminate_hermitian_strip(m, strip);
    const Indices right{padded(strip.last), end};
    if (right.empty()) return;
    substitute(m, strip, right, Sweep::cholesky);
    if (strip.last < panel.last) update(nullptr, m, {{strip.last, panel.last}, right, strip, true});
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
  /// If it has data, each block has that room in shared memory for a panel's diagonal block and its
  /// share of the columns.
  Augmented<W> stage;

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
  [[nodiscard]] __device__ __noinline__ bool cholesky(int end, bool inverts) {
    for (Indices panel = next({0, 0}); !panel.empty(); panel = next(panel)) {
      const Indices right = right_of(panel, end, inverts);
      if (stage.data != nullptr) {
        eliminate_staged(panel, right);
        continue;
      }
      if (team.leads()) eliminate_hermitian_panel(matrix, panel, padded(panel.last));
      team.sync();
      apply(panel, right, Sweep::cholesky);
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
  // share of the columns. That saves a barrier, and the chain of steps stays in shared memory.
  __device__ void eliminate_staged(Indices panel, Indices right) {
    const Indices own = own_share(right);
    if (!own.empty() || team.leads()) {
      if (threadIdx.x == 0) stage.order = panel.size();
      move(panel, {panel.first, padded(panel.last)}, 0, false);
      move(panel, own, padded(panel.size()), false);
      __syncthreads();
      eliminate_hermitian_panel(stage, {0, panel.size()},
                                padded(panel.size()) + max(own.size(), 0));
      move(panel, own, padded(panel.size()), true);
      mirror(panel, own);
    }
    team.sync();
    if (team.leads()) move(panel, {panel.first, padded(panel.last)}, 0, true);
    update(&team, matrix, {{panel.last, matrix.order}, right, panel, true});
  }

  // Copies those rows and columns to the stage's from `first` on, or back.
  __device__ __noinline__ void move(Indices rows, Indices columns, int first, bool is_back) const {
    constexpr int kEach = Packet<W>::kSize;
    W* const in_place = matrix.stored(rows.first) + columns.first;
    W* const staged = stage.data + first;
    W* const from = is_back ? staged : in_place;
    W* const to = is_back ? in_place : staged;
    const int from_bytes = is_back ? stage.row_bytes : matrix.row_bytes;
    const int to_bytes = is_back ? matrix.row_bytes : stage.row_bytes;
    if (columns.empty()) return;
    for_each_entry(
        Team(), rows.size(), columns.size() / kEach,
        [&](int i, int j) { return Packet<W>::of(skip(from + kEach * j, i, from_bytes)); },
        [&](int i, int j, Packet<W> packet) {
          Packet<W>::of(skip(to + kEach * j, i, to_bytes)) = packet;
        });
  }

  // L₂₁ = U₁₂ᴴ·D⁻¹, from the stage.
  __device__ __noinline__ void mirror(Indices panel, Indices own) const {
    const Augmented<W> to = matrix;
    const Augmented<W> from = stage;
    for (int k = static_cast<int>(threadIdx.x) % kWarpSize; k < panel.size(); k += kWarpSize) {
      const W* const row = from.stored(k);
      const double inverse = reciprocal(core::real_part(row[k]));
#pragma unroll 1
      for (int j = cuda::warp_id(); own.first + j < min(own.last, to.order);
           j += blockDim.x / kWarpSize)
        to.stored(own.first + j)[panel.first + k] =
            core::times_real(core::conjugate(row[padded(panel.size()) + j]), inverse);
    }
  }
};

}  // namespace pivotry::dense::team
