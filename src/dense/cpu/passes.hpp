// The CPU's O(n²) passes. Each thread takes whole rows or columns, so sums do not depend on the
// number of threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "core/parallel.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::cpu {

using core::for_each_part;

template <class T, class Reduction>
void reduce_rows(Scaled<T> a, Reduction reduction) {
  const Block<const T> stored = a.matrix.stored;
  const Scaling scaling = a.scaling;
  const Index entries = stored.rows * stored.columns;
  if (!a.matrix.transposed) {
    for_each_part(stored.rows, 16, entries, [=](Range rows) {
      for (Index i = rows.first; i < rows.last; ++i) {
        typename Reduction::State state;
        for (Index j = 0; j < stored.columns; ++j) {
          reduction.add(state, {stored(i, j), scaling.exponent(i, j), i, j}, reduction.weights(j));
        }
        reduction.store(state, i);
      }
    });
    return;
  }
  // The rows run across memory, so many of them advance together.
  constexpr Index kTogether = 256;
  for_each_part(stored.columns, kTogether, entries, [=](Range rows) {
    std::array<typename Reduction::State, kTogether> states;
    for (Index j = 0; j < stored.rows; ++j) {
      const auto weights = reduction.weights(j);
      for (Index i = rows.first; i < rows.last; ++i) {
        reduction.add(states[i - rows.first], {stored(j, i), scaling.exponent(i, j), i, j},
                      weights);
      }
    }
    for (Index i = rows.first; i < rows.last; ++i) reduction.store(states[i - rows.first], i);
  });
}

template <class Pass>
void for_each_entry(Pass pass) {
  const Index columns = pass.to.columns;
  const Index part = core::divide_up(Index{1} << 12, columns);
  for_each_part(pass.to.rows, part, pass.to.rows * columns, [=](Range rows) {
    for (Index i = rows.first; i < rows.last; ++i) {
      for (Index j = 0; j < columns; ++j) pass(i, j);
    }
  });
}

inline constexpr Index kTile = 32;

/// For a pass that reads across the rows. It then takes long runs of a few rows at a time.
template <class Pass>
void for_each_entry_by_tiles(Pass pass) {
  constexpr Index kWidth = 8;
  const Index columns = pass.to.columns;
  for_each_part(pass.to.rows, 2 * kTile, pass.to.rows * columns, [=](Range rows) {
    const Pass own = pass;  // Which its own stores cannot change.
    Index first = 0;
    for (; first + kWidth <= columns; first += kWidth) {
      for (Index i = rows.first; i < rows.last; ++i) {
#pragma GCC unroll 8
        for (Index j = 0; j < kWidth; ++j) own(i, first + j);
      }
    }
    for (Index i = rows.first; i < rows.last; ++i) {
      for (Index j = first; j < columns; ++j) own(i, j);
    }
  });
}

template <class T>
void copy(Scaled<T> from, const int* order, Operand<T> to) {
  // Tiles keep a column-major side in cache.
  const Index width = from.matrix.transposed || to.transposed ? kTile : to.columns();
  for_each_part(to.rows(), kTile, to.rows() * to.columns(), [=](Range rows) {
    for (Index first = 0; first < to.columns(); first += width) {
      const Range columns = Range{first, to.columns()}.head(width);
      for (Index i = rows.first; i < rows.last; ++i) {
        const Index source = order != nullptr ? order[i] : i;
        for (Index j = columns.first; j < columns.last; ++j) {
          to(i, j) =
              core::times_power_of_two(from.matrix(source, j), from.scaling.exponent(source, j));
        }
      }
    }
  });
}

template <class T>
void transpose(Block<T> square, Scaling scaling) {
  for_each_part(square.rows, kTile, square.rows * square.rows, [=](Range rows) {
    for (Index j = 0; j < rows.last; ++j) {
      for (Index i = std::max(rows.first, j); i < rows.last; ++i) {
        const T lower = square(i, j);
        square(i, j) = core::times_power_of_two(square(j, i), scaling.exponent(i, j));
        square(j, i) = core::times_power_of_two(lower, scaling.exponent(j, i));
      }
    }
  });
}

template <class T>
void extract_pivot_rows(Block<T> columns, Range panel, const Pivot<T>* pivots,
                        Block<T> pivot_rows) {
  for_each_part(columns.columns, 256, panel.size() * columns.columns, [=](Range part) {
    for (Index k = panel.first; k < panel.last; ++k) {
      T* const top = &columns(k, part.first);
      T* const pivot_row = &columns(pivots[k].row, part.first);
      std::copy_n(pivot_row, part.size(), &pivot_rows(k - panel.first, part.first));
      if (pivot_row != top) std::copy_n(top, part.size(), pivot_row);
      std::fill_n(top, part.size(), T(0));
    }
  });
}

/// Returns whether every entry of the result is finite.
template <class T>
bool reorder_columns(Block<T> a, const int* order, Scaling scaling, Block<T> scratch) {
  const Index share = core::divide_up(a.rows, std::min<Index>(scratch.rows, omp_get_max_threads()));
  std::atomic<bool> all_finite = true;
  for_each_part(a.rows, share, a.rows * a.columns, [=, &all_finite](Range rows) {
    T* const before = &scratch(rows.first / share, 0);
    bool finite = true;
    for (Index i = rows.first; i < rows.last; ++i) {
      std::copy_n(&a(i, 0), a.columns, before);
      for (Index j = 0; j < a.columns; ++j) {
        a(i, j) = core::times_power_of_two(before[order[j]], scaling.exponent(i, j));
        finite &= core::is_finite(a(i, j));
      }
    }
    if (!finite) all_finite = false;
  });
  return all_finite;
}

}  // namespace pivotry::dense::cpu
