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
    if (strip.last < panel.last) update({}, m, {{strip.last, panel.last}, right, strip, true});
  }
}

/// For a block alone: LU in the panel's columns.
template <class W>
__device__ void eliminate_panel(const Augmented<W>& m, Indices panel, Pivoting pivoting) {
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
    update({}, m, {{strip.last, m.order}, right, strip});
  }
}

/// How a team goes about it.
struct Blocking {
  /// A multiple of kStripWidth.
  int panel_width;
  /// If not 0, each block has room in shared memory for a panel's diagonal block and so many more
  /// columns, which are enough for its share.
  int staged_columns;
};

template <class W>
class Elimination {
 public:
  /// `stage` is that room.
  __device__ Elimination(Team team, Augmented<W> m, Blocking blocking, W* stage)
      : team_(team), m_(m), blocking_(blocking), stage_(stage) {}

  /// Takes [A | B] to [L and U | L⁻¹·P·B], where B has the columns up to `end`, and leaves the
  /// places in `origins` too. If it `inverts`, B starts as zeros and stands for Pᵀ: step k puts the
  /// 1 in column k, and the later columns need no work until then.
  __device__ void lu(int end, bool inverts, Pivoting pivoting, int* origins) const {
    const int n = m_.order;
    for (Indices panel = next({0, 0}); !panel.empty(); panel = next(panel)) {
      if (team_.leads()) {
        eliminate_panel(m_, panel, pivoting);
        for (int k = panel.first + static_cast<int>(threadIdx.x); k < n; k += blockDim.x) {
          origins[k] = m_.places[k];
          if (inverts && k < panel.last) m_[k][padded(n) + k] = W(1);
        }
      }
      team_.sync();
      if (!team_.leads()) {
        for (int k = panel.first + static_cast<int>(threadIdx.x); k < n; k += blockDim.x)
          m_.places[k] = origins[k];
        __syncthreads();
      }
      apply(panel, right_of(panel, end, inverts), Sweep::forward);
    }
  }

  /// The same in Cholesky's form, from A's upper triangle. If it `inverts`, B is the identity.
  /// Returns whether A is positive definite.
  [[nodiscard]] __device__ bool cholesky(int end, bool inverts) const {
    for (Indices panel = next({0, 0}); !panel.empty(); panel = next(panel)) {
      const Indices right = right_of(panel, end, inverts);
      if (blocking_.staged_columns != 0) {
        eliminate_staged(panel, right);
        continue;
      }
      if (team_.leads()) eliminate_hermitian_panel(m_, panel, padded(panel.last));
      team_.sync();
      apply(panel, right, Sweep::cholesky);
    }
    return core::real_part(m_[m_.order - 1][m_.order - 1]) > 0;
  }

  /// Multiplies the columns by U⁻¹.
  __device__ void substitute_back(Indices columns) const {
    for (int last = m_.order; last > 0;) {
      const Indices panel = Indices{0, last}.tail(blocking_.panel_width);
      apply(panel, columns, Sweep::backward);
      last = panel.first;
    }
  }

 private:
  [[nodiscard]] __device__ Indices next(Indices panel) const {
    return Indices{panel.last, m_.order}.head(blocking_.panel_width);
  }

  [[nodiscard]] __device__ Indices right_of(Indices panel, int end, bool inverts) const {
    return {padded(panel.last), inverts ? padded(m_.order) + padded(panel.last) : end};
  }

  [[nodiscard]] __device__ Indices own_share(Indices columns) const {
    if (team_.blocks == 1) return columns;
    const int width = padded((columns.size() + team_.blocks - 1) / team_.blocks);
    return Indices{columns.first + team_.block * width, columns.last}.head(width);
  }

  // Does to the columns what eliminating the panel did to its own, or going backward what clearing
  // its columns of U would.
  __device__ void apply(Indices panel, Indices columns, Sweep sweep) const {
    const bool is_backward = sweep == Sweep::backward;
    const Indices own = own_share(columns);
    for (Indices rest = panel; !own.empty() && !rest.empty();) {
      const Indices strip = is_backward ? rest.tail(kStripWidth) : rest.head(kStripWidth);
      rest = is_backward ? Indices{rest.first, strip.first} : Indices{strip.last, rest.last};
      substitute(m_, strip, own, sweep);
      if (!rest.empty()) update({}, m_, {rest, own, strip});
    }
    team_.sync();
    const Indices rows = is_backward ? Indices{0, panel.first} : Indices{panel.last, m_.order};
    if (!rows.empty()) update(team_, m_, {rows, columns, panel, sweep == Sweep::cholesky});
  }

  // With no pivots to agree on, each block eliminates the diagonal block for itself, beside its
  // share of the columns. That saves a barrier, and the chain of steps stays in shared memory.
  __device__ void eliminate_staged(Indices panel, Indices right) const {
    const int width = padded(panel.size());
    const Indices own = own_share(right);
    const int share = max(own.size(), 0);
    const Augmented<W> stage{stage_, nullptr,
                             shared_stride<W>(blocking_.panel_width + blocking_.staged_columns),
                             panel.size()};
    const auto in_place = [&](int i, int j) -> W& {
      return m_.stored(panel.first + i)[j < width ? panel.first + j : own.first + j - width];
    };
    const auto write_back = [&](int first, int count) {
      for_each_entry(
          Team{}, panel.size(), count, [&](int i, int j) { return stage.stored(i)[first + j]; },
          [&](int i, int j, W entry) { in_place(i, first + j) = entry; });
    };
    if (share > 0 || team_.leads()) {
      for_each_entry(
          Team{}, panel.size(), width + share, [&](int i, int j) { return in_place(i, j); },
          [&](int i, int j, W entry) { stage.stored(i)[j] = entry; });
      __syncthreads();
      eliminate_hermitian_panel(stage, {0, panel.size()}, width + share);
    }
    if (share > 0) {
      write_back(width, share);
      for_each_entry(
          Team{}, min(own.last, m_.order) - own.first, panel.size(),
          [&](int j, int k) {
            const W* const row = stage.stored(k);
            return core::times_real(core::conjugate(row[width + j]), reciprocal(core::real_part(row[k])));
          },
          [&](int j, int k, W entry) { m_.stored(own.first + j)[panel.first + k] = entry; });
    }
    team_.sync();
    if (team_.leads()) write_back(0, width);
    update(team_, m_, {{panel.last, m_.order}, right, panel, true});
  }

  Team team_;
  Augmented<W> m_;
  Blocking blocking_;
  W* stage_;
};

}  // namespace pivotry::dense::team
