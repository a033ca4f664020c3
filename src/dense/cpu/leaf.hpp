// Unblocked elimination of a few columns on the CPU. As on the GPU, each thread keeps a share of
// the rows, and one exchange of whole candidate rows both finds a pivot and delivers its row.
#pragma once

#include <omp.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/blas.hpp"
#include "core/cache_line.hpp"
#include "dense/cpu/kernels.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::cpu {

/// A thread's rows of a leaf, transposed, so that each column is one vector and all stay in cache.
/// Rows have the matrix's numbers, and columns count from the leaf's first.
template <class T>
class LeafShare {
 public:
  /// Off the powers of two, which share cache sets.
  [[nodiscard]] static Index stride_for(Index rows) { return core::round_up(rows, 16) | 16; }

  /// The storage starts on a cache line.
  LeafShare(const Kernels<T>& kernels, Block<T> tall, Range rows, T* storage)
      : kernels_(kernels),
        tall_(tall),
        rows_(rows),
        storage_(storage),
        stride_(stride_for(rows.size())) {
    for_each_entry([](T& own, const T& entry) { own = entry; });
    for (Index j = 0; j < tall_.columns; ++j) {
      std::fill(&at(rows_.last, j), &at(rows_.first + core::round_up(rows_.size(), 8), j), T(0));
    }
  }

  void store() const {
    for_each_entry([](const T& own, T& entry) { entry = own; });
  }

  [[nodiscard]] bool has(Index row) const { return row >= rows_.first && row < rows_.last; }

  void get_row(Index row, T* entries) const {
    for (Index j = 0; j < tall_.columns; ++j) entries[j] = at(row, j);
  }

  void set_row(Index row, const T* entries) const {
    for (Index j = 0; j < tall_.columns; ++j) at(row, j) = entries[j];
  }

  /// The row from `top` on with the largest entry in `column`, or -1 if there is no such row.
  [[nodiscard]] Index best_row(Index top, Index column) const {
    const Range rows = from(top);
    if (rows.empty()) return -1;
    const T* const entries = &at(rows.first, column);
    return rows.first + (kernels_ ? kernels_.index_of_largest(entries, rows.size())
                                  : core::blas::index_of_largest(rows.size(), entries));
  }

  /// Exchanges two of its rows, and gives the entries that row k then has.
  void exchange(Index k, Index other, T* entries) const {
    for (Index j = 0; j < tall_.columns; ++j)
      at(k, j) = entries[j] = std::exchange(at(other, j), at(k, j));
  }

  /// Clears `column` with `pivot_row`, which is now row k. It negates that copy for LU.
  void eliminate(Form form, Index k, Index column, T* pivot_row) const {
    const bool lu = form == Form::lu;
    const T inverse = core::reciprocal_or_zero(pivot_row[column]);
    if (lu) {
      for (Index j = column + 1; j < tall_.columns; ++j) pivot_row[j] = -pivot_row[j];
    } else if (has(k)) {
      // Scaled by −inverse, the −1 makes this row the pivot row over its pivot.
      for (Index j = 0; j < tall_.columns; ++j) at(k, j) = T(j == column ? -1 : 0);
    }
    const Range rows = from(lu ? k + 1 : 0);
    if (rows.empty()) return;

    const T scale = lu ? inverse : -inverse;
    const Index first = lu ? column + 1 : 0;
    if (kernels_) {
      kernels_.add_multiples({storage_, tall_.columns, rows_.size(), stride_},
                             {rows.first - rows_.first, rows_.size()}, column, scale, first,
                             pivot_row);
      return;
    }
    T* const factors = &at(rows.first, column);
    for (Index i = 0; i < rows.size(); ++i) factors[i] = core::multiply(factors[i], scale);
    for (Index j = first; j < tall_.columns; ++j) {
      if (j != column)
        core::blas::add_multiple(rows.size(), pivot_row[j], factors, &at(rows.first, j));
    }
  }

 private:
  // Four rows at a time, so that each column is written in runs.
  template <class Visit>
  void for_each_entry(Visit visit) const {
    const Block<T> tall = tall_;
    const Index stride = stride_;
    Index i = rows_.first;
    for (T* own = storage_; i + 4 <= rows_.last; i += 4, own += 4) {
      for (Index j = 0; j < tall.columns; ++j) {
        for (Index r = 0; r < 4; ++r) visit(own[j * stride + r], tall(i + r, j));
      }
    }
    for (; i < rows_.last; ++i) {
      for (Index j = 0; j < tall.columns; ++j) visit(at(i, j), tall(i, j));
    }
  }

  [[nodiscard]] T& at(Index row, Index column) const {
    return storage_[column * stride_ + (row - rows_.first)];
  }
  [[nodiscard]] Range from(Index top) const { return {std::max(top, rows_.first), rows_.last}; }

  const Kernels<T>& kernels_;
  Block<T> tall_;
  Range rows_;
  T* storage_;
  Index stride_;
};

/// Steps::eliminate_leaf, with the memory that it keeps between calls.
template <class T>
class TeamLeaf {
 public:
  explicit TeamLeaf(const Kernels<T>& kernels) : kernels_(kernels) {}

  void eliminate(Form form, Block<T> a, Range leaf, Pivot<T>* pivots, int threads) {
    const Range rows{form == Form::lu ? leaf.first : 0, a.rows};
    // Enough for every share's padding, however few threads OpenMP grants, and a row for each.
    T* const storage = room_for(leaf.size() * (rows.size() + 34 * Index{threads}));
    T* const pivot_rows = storage + leaf.size() * (rows.size() + 33 * Index{threads});
    if (threads == 1) {
      const LeafShare<T> share(kernels_, a({0, a.rows}, leaf), rows, storage);
      for (Index k = leaf.first; k < leaf.last; ++k) {
        const Index column = k - leaf.first;
        const Index row = share.best_row(k, column);
        share.exchange(k, row, pivot_rows);
        pivots[k] = {pivot_rows[column], static_cast<int>(row)};
        share.eliminate(form, k, column, pivot_rows);
      }
      share.store();
      return;
    }
    for (ExchangeBuffer& buffer : buffers_) buffer.resize(threads, leaf.size());

#pragma omp parallel num_threads(threads)
    {
      const int thread = omp_get_thread_num();
      const Index size = core::divide_up(rows.size(), omp_get_num_threads());
      const Range own =
          Range{std::min(rows.first + thread * size, rows.last), rows.last}.head(size);
      const LeafShare<T> share(kernels_, a({0, a.rows}, leaf), own,
                               storage + thread * leaf.size() * LeafShare<T>::stride_for(size));
      for (Index k = leaf.first; k < leaf.last; ++k) {
        step(form, k, k - leaf.first, share, pivots[k], pivot_rows + thread * leaf.size());
      }
      share.store();
    }
  }

 private:
  using CacheLine = core::CacheLine;

  struct alignas(64) Candidate {
    double size = 0;
    Index row = -1;
    std::vector<T> entries;
  };

  // What the threads post in one step.
  struct ExchangeBuffer {
    std::vector<Candidate> candidates;
    std::vector<T> row_k;

    void resize(int threads, Index width) {
      candidates.resize(threads);
      for (Candidate& candidate : candidates) candidate.entries.resize(width);
      row_k.resize(width);
    }
  };

  // For every thread of the team.
  void step(Form form, Index k, Index column, const LeafShare<T>& share, Pivot<T>& pivot,
            T* pivot_row) {
    ExchangeBuffer& buffer = buffers_[k % 2];  // The other may still be read by a slower thread.
    Candidate& ours = buffer.candidates[omp_get_thread_num()];
    ours.row = share.best_row(k, column);
    if (ours.row >= 0) {
      share.get_row(ours.row, ours.entries.data());
      ours.size = core::magnitude(ours.entries[column]);
    }
    if (share.has(k)) share.get_row(k, buffer.row_k.data());
#pragma omp barrier

    const Candidate* best = buffer.candidates.data();
    for (int thread = 1; thread < omp_get_num_threads(); ++thread) {
      const Candidate& other = buffer.candidates[thread];
      if (other.row >= 0 && (best->row < 0 || other.size > best->size)) best = &other;
    }
    if (best == &ours) {
      pivot = {ours.entries[column], static_cast<int>(ours.row)};
      share.set_row(ours.row, buffer.row_k.data());
    }
    std::ranges::copy(best->entries, pivot_row);
    if (share.has(k)) share.set_row(k, pivot_row);
    share.eliminate(form, k, column, pivot_row);
  }

  T* room_for(Index entries) {
    const Index lines = core::divide_up(entries * sizeof(T), sizeof(CacheLine));
    if (lines > lines_) storage_ = std::make_unique_for_overwrite<CacheLine[]>(lines);
    lines_ = std::max(lines_, lines);
    return reinterpret_cast<T*>(storage_.get());
  }

  const Kernels<T>& kernels_;
  std::unique_ptr<CacheLine[]> storage_;
  Index lines_ = 0;
  ExchangeBuffer buffers_[2];
};

}  // namespace pivotry::dense::cpu
