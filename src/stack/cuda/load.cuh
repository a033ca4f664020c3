// A team copies its matrix and the right-hand sides to the workspace, and finds their scales.
#pragma once

#include "stack/cuda/workspace.cuh"

namespace pivotry::stack::gpu {

/// By the first row and column alone, which tells nearly every other matrix at once.
template <class W>
__device__ __forceinline__ bool looks_hermitian(const Workspace<W>& w) {
  bool differs = false;
  with_entry_type<W>(w.task, [&]<class T>(T) {
    const auto a = Strided<T>::of(w.task.a, w.item, w.order(), w.order());
    const int j = min(cuda::lane_id(), w.order() - 1);
    const W difference = core::add(widen(a(0, j)), core::negate(core::conjugate(widen(a(j, 0)))));
    const double diagonal = core::real_part(a(j, j));
    differs = !(diagonal > 0 &&
                core::squared_modulus(difference) <= 0x1p-96 * diagonal * core::real_part(a(0, 0)));
  });
  return cuda::ballot(differs) == 0;
}

/// Equilibrates A's rows and then its columns, also where the source is Aᵀ.
template <class T, class W>
__device__ __noinline__ void load_general() {
  const Workspace<W> w = Workspace<W>::get();
  const int n = w.order();
  const bool transposes = w.task.transposes;
  const auto a = Strided<T>::of(w.task.a, w.item, n, n);
  const Strided<W> copy_of =
      Strided<W>{w.matrix.data, w.matrix.row_bytes, sizeof(W)}.transposed(transposes);
  double* const rows = transposes ? w.column_scales : w.row_scales;
  double* const columns = transposes ? w.row_scales : w.column_scales;

  unsigned largest = 0;
  unsigned least = 0;
  bool is_doubtful = false;
  reduce_lines<Size>(
      w.team, n, n, [&](int i, int j) { return a(i, j); },
      [&](Size& row, T entry, int i, int j) {
        row = row.merged(Size::of(copy_of(i, j) = widen(entry)));
      },
      [&](int i, Size row) {
        rows[i] = balancing_scale(row);
        largest = max(largest, row.key);
        least = max(least, ~row.key);
        // Factors in single need room for the pivots to grow and to shrink.
        const bool lacks_room =
            sizeof(T) < sizeof(W) && w.task.goal == Goal::lu && abs(row.exponent()) > 48;
        is_doubtful |= !row.is_moderate() || lacks_room;
      });
  w.note(Figure::largest_row, largest);
  w.note(Figure::least_row, least);
  w.team.sync();

  float norm = 0;
  least = 0;
  reduce_lines<Norms>(
      w.team, n, n, [&](int j, int i) { return Weighted<W>{copy_of.transposed()(j, i), rows[i]}; },
      [](Norms& column, Weighted<W> item, int, int) {
        column.add(core::times_real(item.entry, item.weight));
      },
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
template <class T, class W, class Source>
__device__ __noinline__ void load_hermitian() {
  const Workspace<W> w = Workspace<W>::get();
  const int n = w.order();
  const Source a(w.task, w.item);
  const auto m = w.matrix;
  double* const scales = w.row_scales;
  W* const probe = w.vectors[0];
  bool is_doubtful = false;
  for (int i = w.team.rank(); i < n; i += w.team.size()) {
    const Size diagonal = Size::of(dense::team::positive_or_nan(a.load(i, i)));
    const double scale = w.column_scales[i] = scales[i] = hermitian_scale(diagonal);
    for (int part = 0; part < (core::kIsComplex<W> ? 2 : 1); ++part)
      reinterpret_cast<double*>(probe + i)[part] = core::screen_probe(n + i, part) * scale;
    is_doubtful |= !diagonal.is_moderate();
  }
  w.team.sync();

  float norm = 0;
  reduce_lines<Dot<W>>(
      w.team, n, n, [&](int i, int j) { return a.load(i, j); },
      [&](Dot<W>& row, T loaded, int i, int j) {
        const W entry = a.entry(loaded, i, j);
        row = {core::multiply_add(entry, probe[j], row.value),
               row.size + modulus(entry) * scales[j]};
        // From the start of a sector, since one that is partly written is slow to read.
        if (j >= i / kGrain * kGrain) m.stored(i)[j] = entry;
      },
      [&](int i, Dot<W> row) {
        w.line_sums[i] = core::real_part(core::multiply(core::conjugate(probe[i]), row.value));
        norm = worse(norm, static_cast<float>(row.size * scales[i]));
      });
  w.note(Figure::norm, norm);

  if (!w.task.is_by_triangle || w.task.compares_triangles) {
    struct Pair {
      T entry;
      T opposite;
    };
    const auto given = Strided<T>::of(w.task.a, w.item, n, n);
    reduce_lines<Size, true>(
        w.team, n, n, [&](int i, int j) { return Pair{given(i, j), given.transposed()(i, j)}; },
        [&](Size& row, Pair pair, int, int j) {
          const W difference =
              core::add(widen(pair.entry), core::negate(core::conjugate(widen(pair.opposite))));
          row = row.merged(Size::of(core::magnitude(difference) * scales[j]));
        },
        [&](int i, Size row) {
          is_doubtful |=
              row.key > Size::of(Tests::most_asymmetry(w.task) * inverse_of_power(scales[i])).key;
        });
  }
  w.doubt_if(is_doubtful);
}

/// Fills the columns past A. It needs the rows' scales.
template <class T, class W>
__device__ __noinline__ void load_sides() {
  const Workspace<W> w = Workspace<W>::get();
  const int n = w.order();
  const int sides = w.task.sides;
  const auto m = w.matrix;
  if (w.task.goal == Goal::inverse) {
    for_each_entry(
        w.team, n, w.columns - n,
        [&](int i, int j) { return w.is_hermitian && n + j == w.first_side() + i; },
        [&](int i, int j, bool is_one) { m.stored(i)[n + j] = W(is_one ? 1 : 0); });
    return;
  }
  const auto b = Strided<T>::of(w.task.b, w.item, n, sides);
  double* const lifts = w.column_scales + n;
  if (sides > 0) {
    bool is_doubtful = false;
    reduce_lines<Size>(
        w.team, sides, n,
        [&](int j, int i) { return Weighted<T>{b.transposed()(j, i), w.row_scales[i]}; },
        [](Size& side, Weighted<T> item, int, int) {
          side = side.merged(Size::of(widen(item.entry), item.weight));
        },
        [&](int j, Size side) {
          lifts[j] = lift_of(side);
          is_doubtful |= side.key != 0 && !side.is_moderate();
        });
    w.doubt_if(is_doubtful);
    w.team.sync();
  }
  const int first = w.first_side() + kProbes;
#pragma unroll 1
  for (int i = w.team.rank(); i < n; i += w.team.size()) {
    W* const row = m.stored(i);
    W probes[kProbes];
#pragma unroll
    for (int j = 0; j < kProbes; ++j) probes[j] = W(w.probe(i, j));
#pragma unroll
    for (int j = 0; j < kProbes; ++j) row[first - kProbes + j] = probes[j];
#pragma unroll 1
    for (int j = n; j < first - kProbes; ++j) row[j] = W(0);
#pragma unroll 1
    for (int j = first + sides; j < w.columns; ++j) row[j] = W(0);
  }
  if (sides == 0) return;
  for_each_entry(
      w.team, n, sides, [&](int i, int j) { return core::times_real(widen(b(i, j)), lifts[j]); },
      [&](int i, int j, W entry) { m.stored(i)[first + j] = entry; });
}

/// Returns whether the screen can go on.
template <class W>
__device__ __forceinline__ bool load(bool is_hermitian, Stage stage) {
  Workspace<W>& w = Workspace<W>::get();
  const int n = w.order();
  w.team.sync();
  if (threadIdx.x == 0) {
    w.is_hermitian = is_hermitian;
    w.matrix.has_places = !is_hermitian && stage == Stage::whole;
  }
  if (w.team.rank() < static_cast<int>(Figure::count)) w.figures[w.team.rank()] = 0;
#pragma unroll 1
  for (int k = static_cast<int>(threadIdx.x); k < min(n, kMostTeamOrder); k += blockDim.x)
    w.matrix.places()[k] = k;
#pragma unroll 1
  for (int k = w.team.rank(); k < n; k += w.team.size()) w.origins[k] = w.pivoting.exchanges[k] = k;
  w.team.sync();
  with_entry_type<W>(w.task, [&]<class T>(T) {
    !is_hermitian           ? load_general<T, W>()
    : w.task.is_by_triangle ? load_hermitian<T, W, Source<T, true>>()
                            : load_hermitian<T, W, Source<T, false>>();
    load_sides<T, W>();
  });
  w.team.sync();
  return w.bits(Figure::doubt) == 0;
}

}  // namespace pivotry::stack::gpu
