// Unblocked elimination of a few columns on the CPU. As on the GPU, each thread keeps a share of
// the rows, and one exchange of whole candidate rows both finds a pivot and delivers its row.
#pragma once

#include <omp.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/blas.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::cpu {

/// A thread's rows of a leaf, transposed, so that each column is one vector and all stay in cache.
/// Rows have the matrix's numbers, and columns count from the leaf's first.
template <class T>
class LeafShare {
 public:
  /// Off the powers of two, which share cache sets.
  [[nodiscard]] static Index stride_for(Index rows) { return core::round_up(rows, 16) | 16; }

  LeafShare(Block<T> tall, Range rows, T* storage)
      : tall_(tall), rows_(rows), storage_(storage), stride_(stride_for(rows.size())) {
    for (Index i = rows_.first; i < rows_.last; ++i) set_row(i, &tall_(i, 0));
  }

  void store() const {
    for (Index i = rows_.first; i < rows_.last; ++i) get_row(i, &tall_(i, 0));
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
    return rows.first + core::blas::index_of_largest(rows.size(), &at(rows.first, column));
  }

  /// Clears `column` with `pivot_row`, which is now row k.
  void eliminate(Form form, Index k, Index column, const T* pivot_row) const {
    const bool lu = form == Form::lu;
    const T inverse = core::reciprocal_or_zero(pivot_row[column]);
    if (has(k)) {
      for (Index j = 0; j < tall_.columns; ++j) at(k, j) = lu ? pivot_row[j] : T(0);
    }
    const Range rows = from(lu ? k + 1 : 0);
    if (rows.empty()) return;

    T* const factors = &at(rows.first, column);
    const T scale = lu ? inverse : -inverse;
    for (Index i = 0; i < rows.size(); ++i) factors[i] = core::multiply(factors[i], scale);
    if (!lu && has(k)) at(k, column) = inverse;
    for (Index j = lu ? column + 1 : 0; j < tall_.columns; ++j) {
      if (j == column) continue;
      core::blas::add_multiple(rows.size(), lu ? -pivot_row[j] : pivot_row[j], factors,
                               &at(rows.first, j));
    }
  }

 private:
  [[nodiscard]] T& at(Index row, Index column) const {
    return storage_[column * stride_ + (row - rows_.first)];
  }
  [[nodiscard]] Range from(Index top) const { return {std::max(top, rows_.first), rows_.last}; }

  Block<T> tall_;
  Range rows_;
  T* storage_;
  Index stride_;
};

/// Steps::eliminate_leaf, with the memory that it keeps between calls.
template <class T>
class TeamLeaf {
 public:
  void eliminate(Form form, Block<T> a, Range leaf, Pivot<T>* pivots, int threads) {
    const Range rows{form == Form::lu ? leaf.first : 0, a.rows};
    // Enough for every share's padding, however few threads OpenMP grants.
    storage_.resize(leaf.size() * (rows.size() + 33 * Index{threads}));
    for (ExchangeBuffer& buffer : buffers_) buffer.resize(threads, leaf.size());

#pragma omp parallel num_threads(threads)
    {
      const int thread = omp_get_thread_num();
      const Index size = core::divide_up(rows.size(), omp_get_num_threads());
      const Range own =
          Range{std::min(rows.first + thread * size, rows.last), rows.last}.head(size);
      const LeafShare<T> share(a({0, a.rows}, leaf), own,
                               &storage_[thread * leaf.size() * LeafShare<T>::stride_for(size)]);
      for (Index k = leaf.first; k < leaf.last; ++k) {
        step(form, k, k - leaf.first, share, pivots[k]);
      }
      share.store();
    }
  }

 private:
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
  void step(Form form, Index k, Index column, const LeafShare<T>& share, Pivot<T>& pivot) {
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
    share.eliminate(form, k, column, best->entries.data());
  }

  std::vector<T> storage_;
  ExchangeBuffer buffers_[2];
};

}  // namespace pivotry::dense::cpu
