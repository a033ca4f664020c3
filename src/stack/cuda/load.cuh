// A team copies its matrix and the right-hand sides to the workspace, and finds their scales.
#pragma once

#include "stack/cuda/workspace.cuh"

namespace pivotry::stack::gpu {

/// By the first row and column alone, which tells nearly every other matrix at once.
template <class W>
__device__ __forceinline__ bool looks_hermitian(const Workspace<W>& w) {
  bool differs = false;
  with_entry_type<W>(w.task, [&]<class T>(T) {
    const Given<T> a(w.task.a, w.item, w.order(), w.order());
    const int j = min(cuda::lane_id(), w.order() - 1);
    const W difference = core::add(widen(a(0, j)), core::negate(core::conjugate(widen(a(j, 0)))));
    const double diagonal = core::real_part(a(j, j));
    differs = !(diagonal > 0 && core::squared_modulus(difference) <= 0x1p-96 * diagonal * core::real_part(a(0, 0)));
  });
  return cuda::ballot(differs) == 0;
}

/// Equilibrates A's rows and then its columns, also where the source is Aᵀ.
template <class T, class W>
__device__ __forceinline__ void load_general(const Workspace<W>& w) {
  const int n = w.order();
  const bool transposes = w.task.transposes;
  const Given<T> a(w.task.a, w.item, n, n);
  const auto m = w.matrix();
  const auto copy_of = [&](int i, int j) -> W& { return m.stored(transposes ? j : i)[transposes ? i : j]; };
  double* const rows = transposes ? w.column_scales() : w.row_scales();
  double* const columns = transposes ? w.row_scales() : w.column_scales();

  unsigned largest = 0;
  unsigned least = 0;
  bool is_doubtful = false;
  reduce_lines<Size>(
      w.team, n, n, [&](int i, int j) { return a(i, j); },
      [&](Size& row, T entry, int i, int j) { row = row.merged(Size::of(copy_of(i, j) = widen(entry))); },
      [&](int i, Size row) {
        rows[i] = balancing_scale(row);
        largest = max(largest, row.key);
        least = max(least, ~row.key);
        // Factors in single need room for the pivots to grow and to shrink.
        const bool lacks_room = sizeof(T) < sizeof(W) && w.task.goal == Goal::lu && abs(row.exponent()) > 48;
        is_doubtful |= !row.is_moderate() || lacks_room;
      });
  w.note(Figure::largest_row, largest);
  w.note(Figure::least_row, least);
  w.team.sync();

  float norm = 0;
  least = 0;
  reduce_lines<Norms>(
      w.team, n, n, [&](int j, int i) { return Weighted<W>{copy_of(i, j), rows[i]}; },
      [](Norms& column, Weighted<W> item, int, int) { column.add(core::times_real(item.entry, item.weight)); },
      [&](int j, Norms column) {
        const double scale = columns[j] = balancing_scale(column.largest);
        norm = worse(norm, static_cast<float>(column.sum * scale));
        least = max(least, ~column.largest.key);
        is_doubtful |= !column.largest.is_moderate();
      });
  w.note(Figure::norm, norm);
  w.note(Figure::least_column, least);
  w.doubt_if(is_doubtful);
}

/// Copies the upper triangle. It also leaves a probe v in vector 0, and the terms of vᴴ·A·v in the
/// line sums.
template <class T, class W>
__device__ __forceinline__ void load_hermitian(const Workspace<W>& w) {
  const int n = w.order();
  const Source<T> a(w.task, w.item);
  const auto m = w.matrix();
  double* const scales = w.row_scales();
  W* const probe = w.vector(0);
  bool is_doubtful = false;
  for (int i = w.team.rank(); i < n; i += w.team.size()) {
    const Size diagonal = Size::of(dense::team::positive_or_nan(a.load(i, i)));
    const double scale = w.column_scales()[i] = scales[i] = hermitian_scale(diagonal);
    for (int part = 0; part < sizeof(W) / sizeof(double); ++part)
      reinterpret_cast<double*>(probe + i)[part] = core::screen_probe(n + i, part) * scale;
    is_doubtful |= !diagonal.is_moderate();
  }
  w.team.sync();

  float norm = 0;
  reduce_lines<Dot<W>>(
      w.team, n, n, [&](int i, int j) { return a.load(i, j); },
      [&](Dot<W>& row, T loaded, int i, int j) {
        const W entry = a.entry(loaded, i, j);
        row = {core::multiply_add(entry, probe[j], row.value), row.size + modulus(entry) * scales[j]};
        if (j >= i) m.stored(i)[j] = entry;
      },
      [&](int i, Dot<W> row) {
        w.line_sums()[i] = core::real_part(core::multiply(core::conjugate(probe[i]), row.value));
        norm = worse(norm, static_cast<float>(row.size * scales[i]));
      });
  w.note(Figure::norm, norm);

  if (!w.task.is_by_triangle || w.task.compares_triangles) {
    struct Pair {
      T entry;
      T opposite;
    };
    reduce_lines<Size, true>(
        w.team, n, n, [&](int i, int j) { return Pair{a.load(i, j), a.load(i, j, true)}; },
        [&](Size& row, Pair pair, int, int j) {
          const W difference = core::add(widen(pair.entry), core::negate(core::conjugate(widen(pair.opposite))));
          row = row.merged(Size::of(core::magnitude(difference) * scales[j]));
        },
        [&](int i, Size row) {
          is_doubtful |= row.key > Size::of(Tests::most_asymmetry(w.task) * inverse_of_power(scales[i])).key;
        });
  }
  w.doubt_if(is_doubtful);
}

/// Fills the columns past A. It needs the rows' scales.
template <class T, class W>
__device__ __forceinline__ void load_sides(const Workspace<W>& w) {
  const int n = w.order();
  const int sides = w.task.sides;
  const auto m = w.matrix();
  if (w.task.goal == Goal::inverse) {
    for_each_entry(
        w.team, n, w.parts.columns - n,
        [&](int i, int j) { return w.is_hermitian && n + j == w.first_side() + i; },
        [&](int i, int j, bool is_one) { m.stored(i)[n + j] = W(is_one ? 1 : 0); });
    return;
  }
  const Given<T> b(w.task.b, w.item, n, sides);
  double* const lifts = w.column_scales() + n;
  if (sides > 0) {
    bool is_doubtful = false;
    reduce_lines<Size>(
        w.team, sides, n, [&](int j, int i) { return Weighted<T>{b(i, j), w.row_scales()[i]}; },
        [](Size& side, Weighted<T> item, int, int) { side = side.merged(Size::of(widen(item.entry), item.weight)); },
        [&](int j, Size side) {
          lifts[j] = lift_of(side);
          is_doubtful |= side.key != 0 && !side.is_moderate();
        });
    w.doubt_if(is_doubtful);
    w.team.sync();
  }
  for_each_entry(
      w.team, n, w.parts.columns - n,
      [&](int i, int j) {
        const int side = n + j - w.first_side() - kProbes;
        if (side < -kProbes || side >= sides) return W(0);
        return side < 0 ? W(w.probe(i, side + kProbes)) : core::times_real(widen(b(i, side)), lifts[side]);
      },
      [&](int i, int j, W entry) { m.stored(i)[n + j] = entry; });
}

/// Returns whether the screen can go on.
template <class W>
__device__ __forceinline__ bool load(const Workspace<W>& w) {
  w.clear_figures();
  for (int k = static_cast<int>(threadIdx.x); w.places != nullptr && k < w.order(); k += blockDim.x)
    w.places[k] = k;
  for (int k = w.team.rank(); k < w.order(); k += w.team.size()) w.origins()[k] = w.exchanges()[k] = k;
  with_entry_type<W>(w.task, [&]<class T>(T) {
    w.is_hermitian ? load_hermitian<T>(w) : load_general<T>(w);
    load_sides<T>(w);
  });
  w.team.sync();
  return w.bits(Figure::doubt) == 0;
}

}  // namespace pivotry::stack::gpu
