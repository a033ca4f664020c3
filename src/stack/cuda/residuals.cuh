// A team's residuals, against the caller's own matrix. Each function ends with the team's barrier.
#pragma once

#include "dense/cuda/accumulator.cuh"
#include "stack/cuda/workspace.cuh"

namespace pivotry::stack::gpu {

/// Calls judge(row, column, sums, sizes, e) for each entry e that a lane has of A·X and |A|·|X|,
/// where X is those columns of the workspace.
template <class W, class Source, class Judge>
__device__ __forceinline__ void multiply_back(const Workspace<W>& w, const Source& a,
                                              Indices columns, Judge judge) {
  constexpr int kBatch = core::kIsComplex<W> ? 3 : 6;
  const int n = w.order();
  const auto m = w.matrix;
  const int g = cuda::lane_id() / 4;
  const int t = cuda::lane_id() % 4;
  const int across = columns.size() / kGrain;
  for (int tile = w.team.warp(); tile < (n + 15) / 16 * across; tile += w.team.warps()) {
    const int top = (across == 1 ? tile : tile / across) * 16 + g;
    const int left = (tile - top / 16 * across) * kGrain;
    const int rows[] = {min(top, n - 1), min(top + 8, n - 1)};
    dense::gpu::Accumulator<W> sums{};
    dense::gpu::Accumulator<double> sizes{};
    int first = 0;
    // Only a last single step can reach past A.
    const auto take = [&]<int kCount>() {
      decltype(a.load(0, 0)) loaded[kCount][2];
      W known[kCount];
#pragma unroll
      for (int u = 0; u < kCount; ++u) {
        const int k = kCount > 1 ? first + t + 4 * u : min(first + t, n - 1);
        loaded[u][0] = a.load(rows[0], k);
        loaded[u][1] = a.load(rows[1], k);
        known[u] = *skip(m.data + columns.first + left + g, m.place(k), m.row_bytes);
      }
      if (kCount == 1 && first + t >= n) known[0] = W(0);
#pragma unroll
      for (int u = 0; u < kCount; ++u) {
        const W upper = a.entry(loaded[u][0], rows[0], first + t + 4 * u);
        const W lower = a.entry(loaded[u][1], rows[1], first + t + 4 * u);
        sums.multiply_add(upper, lower, known[u]);
        sizes.multiply_add(core::magnitude(upper), core::magnitude(lower),
                           core::magnitude(known[u]));
      }
      return 4 * kCount;
    };
#pragma unroll 1
    while (first + 4 * kBatch <= n) first += take.template operator()<kBatch>();
#pragma unroll 1
    while (first + 8 <= n) first += take.template operator()<2>();
#pragma unroll 1
    while (first < n) first += take.template operator()<1>();
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      if (top + e / 2 * 8 < n) judge(rows[e / 2], left + 2 * t + e % 2, sums, sizes, e);
    }
  }
}

/// Notes the componentwise backward error of the solutions and of the first probe, and the largest
/// norm of a probe's solution.
template <class W>
__device__ __noinline__ void check_solutions() {
  const Workspace<W> w = Workspace<W>::get();
  const int n = w.order();
  const int sides = w.task.sides;
  const double* const lifts = w.column_scales + n;
  float error = 0;
  with_source<W>(w.task, w.item, [&]<class T>(T, const auto& a) {
    const auto b = Strided<T>::of(w.task.b, w.item, n, sides);
    multiply_back(w, a, {w.first_side(), w.columns},
                  [&](int i, int j, const auto& sums, const auto& sizes, int e) {
                    const int side = j - kProbes;
                    if (j != 0 && (side < 0 || side >= sides)) return;
                    const W given = j == 0 ? W(w.probe(i, 0))
                                           : core::times_real(widen(b(i, side)), lifts[side]);
                    error = worse(error, error_of(core::add(given, core::negate(sums.get(e))),
                                                  sizes.get(e) + core::magnitude(given)));
                  });
  });
  w.note(Figure::error, error);

  const auto m = w.matrix;
  float norm = 0;
  bool is_doubtful = false;
  reduce_lines<Norms>(
      w.team, kProbes + (w.task.is_single ? sides : 0), n,
      [&](int j, int k) {
        return Weighted<W>{m[k][w.first_side() + j],
                           j < kProbes ? w.column_scales[k] : lifts[j - kProbes]};
      },
      [](Norms& column, Weighted<W> item, int, int) {
        column.add(core::times_real(item.entry, inverse_of_power(item.weight)));
      },
      [&](int j, Norms column) {
        if (j < kProbes) norm = worse(norm, static_cast<float>(column.sum));
        is_doubtful |= j >= kProbes &&
                       (column.largest.overflows_single() || column.largest.underflows_single());
      });
  w.note(Figure::inverse_norm, norm);
  w.doubt_if(is_doubtful);
  w.team.sync();
}

/// Notes ‖X̂‖₁, and how A·(X·v) − v compares with |A|·|X|·|v| + |v| in each row, for one v with like
/// entries in Â's units and one in the caller's. That bounds each entry of X·v as rounding A would.
template <class W>
__device__ __noinline__ void check_inverse() {
  const Workspace<W> w = Workspace<W>::get();
  const int n = w.order();
  const auto m = w.matrix;
  const int first_product = 2 * w.first_side();
  const auto probe = [&](int row, int which) {
    return which == 0 ? w.probe(row, 0) : core::screen_probe(row, 1);
  };
  auto* const probes = reinterpret_cast<double(*)[2]>(w.vectors[0]);
  for (int k = w.team.rank(); k < n; k += w.team.size()) {
    const int row = w.origins[k];
    probes[k][0] = probe(row, 0);
    probes[k][1] = probe(row, 1);
    w.line_sums[k] = inverse_of_power(w.row_scales[row]);
  }
  w.team.sync();

  struct Products {
    Dot<W> of[2];
    [[nodiscard]] __device__ Products merged(const Products& other) const {
      return {{of[0].merged(other.of[0]), of[1].merged(other.of[1])}};
    }
  };
  reduce_lines<Products>(
      w.team, n, n, [&](int i, int k) { return m[i][w.first_side() + k]; },
      [&](Products& row, W entry, int, int k) {
#pragma unroll
        for (int which = 0; which < 2; ++which) {
          const W term = core::times_real(entry, probes[k][which]);
          row.of[which] = row.of[which].merged({term, core::magnitude(term)});
        }
      },
      [&](int i, const Products& row) {
#pragma unroll
        for (int which = 0; which < 2; ++which) {
          m[i][first_product + 2 * which] = row.of[which].value;
          m[i][first_product + 2 * which + 1] = W(row.of[which].size);
        }
      });

  float norm = 0;
  bool is_doubtful = false;
  const bool transposes = w.task.transposes;
  reduce_lines<Norms>(
      w.team, n, n,
      [&](int line, int at) {
        return m[transposes ? line : at][w.first_side() + (transposes ? at : line)];
      },
      [&](Norms& column, W entry, int line, int at) {
        const double unit = inverse_of_power(w.column_scales[transposes ? line : at]) *
                            w.line_sums[transposes ? at : line];
        column = column.merged({modulus(core::times_real(entry, unit)), Size::of(entry)});
      },
      [&](int, Norms column) {
        norm = worse(norm, static_cast<float>(column.sum));
        is_doubtful |= w.task.is_single && column.largest.overflows_single();
      });
  w.note(Figure::inverse_norm, norm);
  w.doubt_if(is_doubtful);
  w.team.sync();

  float error = 0;
  float residual = 0;
  with_source<W>(w.task, w.item, [&]<class T>(T, const auto& a) {
    multiply_back(w, a, {first_product, first_product + kGrain},
                  [&](int i, int j, const auto& sums, const auto& sizes, int e) {
                    if (e % 2 != 0 || j > 2) return;
                    const double given = probe(i, j / 2);
                    const W difference = core::add(sums.get(e), W(-given));
                    error = worse(error, error_of(difference, sizes.get(e + 1) + fabs(given)));
                    if (j == 0)
                      residual = worse(residual, static_cast<float>(core::magnitude(difference) *
                                                                    w.row_scales[i]));
                  });
  });
  w.note(Figure::error, error);
  w.note(Figure::residual, residual);
  w.team.sync();
}

/// What Cholesky's factors show with no substitution, as in dense/cpu/cholesky_screen.hpp.
struct Forms {
  /// |vᴴ·A·v − ‖D^(−½)·U·v‖²| / n, which is about the backward error.
  float error;
  /// Σ vᴴ·Â⁻¹·v over the probes.
  float inverse_norm;
};

template <class W>
__device__ __noinline__ Forms compare_forms() {
  const Workspace<W> w = Workspace<W>::get();
  const int n = w.order();
  const auto m = w.matrix;
  auto* const inverse_forms = reinterpret_cast<double*>(w.vectors[1]);
  reduce_lines<Dot<W>, true>(
      w.team, n, n, [&](int k, int j) { return m.stored(k)[j]; },
      [&](Dot<W>& row, W entry, int k, int j) {
        if (j >= k) row.value = core::multiply_add(entry, w.vectors[0][j], row.value);
      },
      [&](int k, Dot<W> row) {
        const double inverse = dense::team::reciprocal(core::real_part(m.stored(k)[k]));
        double squares = 0;
#pragma unroll
        for (int j = 0; j < kProbes; ++j)
          squares += core::squared_modulus(m.stored(k)[w.first_side() + j]);
        inverse_forms[k] = squares * inverse;
        w.line_sums[k] -= core::squared_modulus(row.value) * inverse;
      });
  w.team.sync();
  const Forms forms{
      static_cast<float>(fabs(sum_over(n, [&](int k) { return w.line_sums[k]; })) / n),
      static_cast<float>(sum_over(n, [&](int k) { return inverse_forms[k]; }))};
  w.team.sync();
  return forms;
}

}  // namespace pivotry::stack::gpu
