#include "lp/simplex/sparse/elimination.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pivotry::lp::sparse {
namespace {

void list_singletons(const std::vector<int>& counts, std::vector<int>& singletons) {
  singletons.clear();
  for (int line = 0; line < std::ssize(counts); ++line) {
    if (counts[line] == 1) singletons.push_back(line);
  }
}

Entry only_entry(std::span<const Entry> line, const std::vector<int>& crossing_counts) {
  return *std::ranges::find_if(line, [&](Entry entry) { return crossing_counts[entry.index] > 0; });
}

}  // namespace

Elimination::Elimination(const ColumnsView& a, RequireRoom require_room)
    : a_(a), nucleus_(std::move(require_room)) {}

const Lu& Elimination::run(std::span<const int> variables, const Pivoting& pivoting) {
  lu_.pivots.clear();
  lu_.lower.clear();
  lu_.upper.clear();
  lu_.work = 0;
  load(variables);
  take_column_singletons(pivoting.smallest_pivot);
  if (!pivoting.chooses_rows) take_row_singletons(pivoting.smallest_pivot);
  load_nucleus();
  nucleus_.eliminate(pivoting, lu_);
  return lu_;
}

void Elimination::load(std::span<const int> variables) {
  const int count = static_cast<int>(variables.size());
  column_counts_.assign(count, kPivoted);
  row_counts_.assign(a_.rows, 0);
  for (int k = 0; k < count; ++k) {
    const int row = variables[k] - a_.columns;
    if (row < 0) continue;
    lu_.pivots.push_back({row, k, -1});
    row_counts_[row] = kPivoted;
  }

  columns_.reset(count);
  rows_.reset(a_.rows);
  for (int k = 0; k < count; ++k) {
    const int j = variables[k];
    if (j >= a_.columns) continue;
    columns_.reserve(k, static_cast<int>(a_.start(j + 1) - a_.start(j)));
    a_.for_each(j, [&](int row, double value) {
      if (value == 0) return;
      if (row_counts_[row] == kPivoted) {
        lu_.upper.push_back({row, k, value});
        return;
      }
      columns_.push_in_room(k, {row, value});
      rows_.expect(row);
      ++row_counts_[row];
    });
    column_counts_[k] = columns_.size(k);
  }
  rows_.lay_out();
  for (int k = 0; k < count; ++k) {
    for (const Entry entry : columns_[k]) rows_.push_in_room(entry.index, {k, entry.value});
  }
}

// The pivot's row goes to U as it is.
void Elimination::take_column_singletons(double smallest_pivot) {
  list_singletons(column_counts_, singletons_);
  for (std::size_t next = 0; next < singletons_.size(); ++next) {
    const int column = singletons_[next];
    if (column_counts_[column] != 1) continue;
    const auto [row, pivot] = only_entry(columns_[column], row_counts_);
    if (std::abs(pivot) < smallest_pivot) continue;
    lu_.pivots.push_back({row, column, pivot});
    column_counts_[column] = row_counts_[row] = kPivoted;
    for (const auto [other, value] : rows_[row]) {
      if (other == column) continue;
      lu_.upper.push_back({row, other, value});
      if (--column_counts_[other] == 1) singletons_.push_back(other);
    }
  }
}

// The pivot's column goes to L. No other entry changes, so large multipliers do no harm.
void Elimination::take_row_singletons(double smallest_pivot) {
  list_singletons(row_counts_, singletons_);
  for (std::size_t next = 0; next < singletons_.size(); ++next) {
    const int row = singletons_[next];
    if (row_counts_[row] != 1) continue;
    const auto [column, pivot] = only_entry(rows_[row], column_counts_);
    if (std::abs(pivot) < smallest_pivot) continue;
    lu_.pivots.push_back({row, column, pivot});
    column_counts_[column] = row_counts_[row] = kPivoted;
    for (const auto [other, value] : columns_[column]) {
      if (row_counts_[other] == kPivoted) continue;
      lu_.lower.push_back({other, column, value / pivot});
      if (--row_counts_[other] == 1) singletons_.push_back(other);
    }
  }
}

void Elimination::load_nucleus() {
  nucleus_.reset(row_counts_, column_counts_);
  for (int column = 0; column < std::ssize(column_counts_); ++column) {
    if (column_counts_[column] <= 0) continue;
    for (const auto [row, value] : columns_[column]) {
      if (row_counts_[row] != kPivoted) nucleus_.add({row, column, value});
    }
  }
}

}  // namespace pivotry::lp::sparse
