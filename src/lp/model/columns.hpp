// The solver's own copy of the matrix, on the host.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "lp/model/columns_view.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// Dense or sparse by the share of nonzeros, whichever way the matrix was given.
class Columns {
 public:
  /// The model is valid and in host memory.
  explicit Columns(const Model& model);

  [[nodiscard]] const ColumnsView& view() const { return view_; }

  /// Calls body(index) from any thread, for `count` pieces of work about as large as a column.
  template <class Body>
  void for_each_index(Index count, Body body) const {
    core::for_each_part(count, 32, threaded_entries(), [&](core::Range part) {
      for (Index index = part.first; index < part.last; ++index) body(index);
    });
  }

  template <class Body>
  void for_each_column(Body body) const {
    for_each_index(view_.columns, body);
  }

  /// Calls visit(row, column, value) for each entry of these columns. A row's come in order, on one
  /// thread.
  template <class Visit>
  void for_each_by_row(std::span<const int> columns, Visit visit) const {
    if (!view_.dense()) {
      for (const int j : columns) {
        view_.for_each(j, [&](int row, double value) { visit(row, j, value); });
      }
      return;
    }
    core::for_each_part(view_.rows, kRowsInPart, threaded_entries(), [&](core::Range part) {
      for (const int j : columns) {
        const double* const column = view_.values + view_.start(j);
        for (Index row = part.first; row < part.last; ++row) visit(row, j, column[row]);
      }
    });
  }

  /// The columns whose entry of `x` is not zero.
  template <class Real>
  [[nodiscard]] std::vector<int> support_of(std::span<const Real> x) const {
    std::vector<int> support;
    for (int j = 0; j < view_.columns; ++j) {
      if (x[j] != 0.0) support.push_back(j);
    }
    return support;
  }

  /// Entry (i, j) is multiplied by row_factors[i] · column_factors[j].
  void scale(std::span<const double> row_factors, std::span<const double> column_factors);

  /// A·x, from the first entries of `x`.
  [[nodiscard]] std::vector<double> times(std::span<const double> x) const;
  /// One entry of Aᵀ·y.
  [[nodiscard]] double dot(Index column, std::span<const double> y) const;

 private:
  static constexpr Index kRowsInPart = 64;

  // A pass is short and comes between serial work, so only a large one repays waking the threads.
  [[nodiscard]] Index threaded_entries() const { return view_.entries() / 8; }

  void copy(const MatrixView<const double>& a);
  void copy(const SparseView& a);
  void compress();
  void expand();
  void point_at_lists();

  ColumnsView view_;
  std::unique_ptr<double[]> dense_;
  std::vector<Index> offsets_;
  std::vector<int> indices_;
  std::vector<double> values_;
};

}  // namespace pivotry::lp
