#include "lp/model/columns.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "core/host_memory.hpp"
#include "core/pattern.hpp"
#include "lp/numbers/sum.hpp"
#include "lp/simplex/basis_form.hpp"

namespace pivotry::lp {
namespace {

bool is_dense(Index nonzeros, const ColumnsView& a) {
  return nonzeros > most_sparse_entries(a.rows, a.columns);
}

void require_room(double bytes) {
  core::require_host_memory("copying the model's matrix", bytes);
}

}  // namespace

Columns::Columns(const Model& model) {
  std::visit([this](const auto& matrix) { copy(matrix); }, model.matrix);
}

void Columns::copy(const MatrixView<const double>& a) {
  constexpr Index kTile = 16;
  view_ = {static_cast<int>(a.rows()), static_cast<int>(a.columns())};
  require_room(static_cast<double>(view_.entries()) * sizeof(double));
  dense_ = std::make_unique_for_overwrite<double[]>(view_.entries());
  view_.values = dense_.get();

  std::atomic<Index> nonzeros = 0;
  core::for_each_part(a.columns(), kTile, threaded_entries(), [&](core::Range part) {
    Index found = 0;
    for (Index top = 0; top < a.rows(); top += kRowsInPart) {
      const Index bottom = std::min(a.rows(), top + kRowsInPart);
      for (Index j = part.first; j < part.last; ++j) {
        for (Index i = top; i < bottom; ++i) {
          dense_[j * a.rows() + i] = a(i, j);
          found += static_cast<Index>(a(i, j) != 0);
        }
      }
    }
    nonzeros += found;
  });
  if (!is_dense(nonzeros, view_)) compress();
}

void Columns::copy(const SparseView& a) {
  view_ = {static_cast<int>(a.pattern.rows), static_cast<int>(a.pattern.columns)};
  require_room(static_cast<double>(a.values.size()) * 3 * sizeof(double));
  offsets_.assign(view_.columns + 1, 0);
  if (!a.values.empty()) {
    core::Lines lines = core::Lines::of(a.pattern);
    std::span<const double> values = a.values;
    std::unique_ptr<core::Transposition> by_columns;
    std::vector<double> moved;
    if (a.pattern.layout == Layout::row_major) {
      moved.resize(values.size());
      by_columns = std::make_unique<core::Transposition>(
          lines, [&](Index from, Index to) { moved[to] = values[from]; });
      lines = by_columns->lines();
      values = moved;
    }

    std::vector<DoubleDouble> sums(view_.rows);
    std::vector<std::uint32_t> rows;
    for (Index j = 0; j < view_.columns; ++j) {
      rows.assign(lines[j].begin(), lines[j].end());
      for (Index at = lines.offsets[j]; const std::uint32_t row : rows) sums[row] += values[at++];
      if (!std::ranges::is_sorted(rows)) std::ranges::sort(rows);
      for (const std::uint32_t row : rows) {
        const double value = to_double(std::exchange(sums[row], 0.0));
        if (value == 0) continue;
        indices_.push_back(static_cast<int>(row));
        values_.push_back(value);
      }
      offsets_[j + 1] = static_cast<Index>(values_.size());
    }
  }
  point_at_lists();
  if (is_dense(view_.entries(), view_)) expand();
}

void Columns::compress() {
  offsets_ = {0};
  for (Index j = 0; j < view_.columns; ++j) {
    view_.for_each(j, [&](int row, double value) {
      if (value == 0) return;
      indices_.push_back(row);
      values_.push_back(value);
    });
    offsets_.push_back(static_cast<Index>(values_.size()));
  }
  dense_.reset();
  point_at_lists();
}

void Columns::expand() {
  const Index entries = Index{view_.rows} * view_.columns;
  require_room(static_cast<double>(entries) * sizeof(double));
  dense_ = std::make_unique<double[]>(entries);
  for_each_column([&](Index j) {
    view_.for_each(j, [&](int row, double value) { dense_[j * view_.rows + row] = value; });
  });
  view_ = {view_.rows, view_.columns, dense_.get()};
  offsets_ = std::vector<Index>();
  indices_ = std::vector<int>();
  values_ = std::vector<double>();
}

void Columns::point_at_lists() {
  view_ = {view_.rows, view_.columns, values_.data(), offsets_.data(), indices_.data()};
}

void Columns::scale(std::span<const double> row_factors, std::span<const double> column_factors) {
  double* const values = view_.dense() ? dense_.get() : values_.data();
  for_each_column([&](Index j) {
    double* entry = values + view_.start(j);
    const double factor = column_factors[j];
    view_.for_each(j, [&](int row, double value) { *entry++ = value * row_factors[row] * factor; });
  });
}

std::vector<double> Columns::times(std::span<const double> x) const {
  std::vector<double> sums(view_.rows);
  for_each_by_row(support_of(x),
                  [&](Index row, int j, double value) { sums[row] += value * x[j]; });
  return sums;
}

double Columns::dot(Index column, std::span<const double> y) const {
  double sum = 0;
  if (!view_.dense()) {
    view_.for_each(column, [&](int row, double value) { sum += value * y[row]; });
    return sum;
  }
  const double* const values = view_.values + view_.start(column);
#pragma omp simd reduction(+ : sum)
  for (int row = 0; row < view_.rows; ++row) sum += values[row] * y[row];
  return sum;
}

}  // namespace pivotry::lp
