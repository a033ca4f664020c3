#include "lp/simplex/sparse/markowitz.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lp/simplex/sparse/dense_remainder.hpp"

namespace pivotry::lp::sparse {
namespace {

constexpr int kLinesSearched = 4;
// From this share of nonzeros on, dense elimination is faster and fills in little more.
constexpr double kDenseShare = 0.4;

void number_lines(std::span<const int> counts, std::vector<int>& names, std::vector<int>& numbers) {
  names.clear();
  numbers.resize(counts.size());
  for (int name = 0; name < std::ssize(counts); ++name) {
    numbers[name] = static_cast<int>(names.size());
    if (counts[name] > 0) names.push_back(name);
  }
}

template <class T>
void make_room(Lines<T>& lines, std::span<const int> names, std::span<const int> counts) {
  lines.reset(static_cast<int>(names.size()));
  for (int line = 0; const int name : names) lines.reserve(line++, counts[name] + 4);
}

Entry& entry_in(std::span<Entry> column, int row) {
  Entry* entry = column.data();
  while (entry->index != row) ++entry;
  return *entry;
}

void erase_from(Lines<int>& rows, int row, int column) {
  int* item = rows[row].data();
  while (*item != column) ++item;
  rows.erase(row, *item);
}

}  // namespace

void Markowitz::reset(std::span<const int> row_counts, std::span<const int> column_counts) {
  number_lines(row_counts, row_names_, row_numbers_);
  number_lines(column_counts, column_names_, column_numbers_);
  make_room(rows_, row_names_, row_counts);
  make_room(columns_, column_names_, column_counts);
  entries_ = 0;
}

void Markowitz::add(const Element& element) {
  const int row = row_numbers_[element.row];
  const int column = column_numbers_[element.column];
  columns_.push_in_room(column, {row, element.value});
  rows_.push_in_room(row, column);
  ++entries_;
}

void Markowitz::eliminate(const Pivoting& pivoting, Lu& lu) {
  const int rows = static_cast<int>(row_names_.size());
  const int columns = static_cast<int>(column_names_.size());
  rows_by_count_.reset(rows, std::max(rows, columns));
  columns_by_count_.reset(columns, std::max(rows, columns));
  for (int row = 0; row < rows; ++row) rows_by_count_.file(row, rows_.size(row));
  for (int column = 0; column < columns; ++column) {
    columns_by_count_.file(column, columns_.size(column));
  }
  largest_.assign(columns, -1);
  multiplier_of_.assign(rows, 0);
  met_in_.resize(rows);

  std::size_t allowed = 0;
  for (int done = 0; entries_ > 0 && lu.work <= pivoting.most_work; ++done) {
    const double area = static_cast<double>(rows - done) * (columns - done);
    if (static_cast<double>(entries_) >= kDenseShare * area) {
      const double work = area * std::min(rows - done, columns - done) / 64;
      if (work > static_cast<double>(pivoting.most_work - lu.work)) return;
      require_room_(static_cast<double>(lu.lower.size() + lu.upper.size()) + area);
      finish_densely(pivoting.smallest_pivot, lu);
      return;
    }
    if (const std::size_t held = lu.lower.size() + lu.upper.size() + entries_; held > allowed) {
      allowed = held + held / 2;
      require_room_(static_cast<double>(allowed));
    }
    const Element pivot = find_pivot(pivoting, lu.work);
    if (pivot.row < 0) return;
    pivot_on(pivot, lu);
  }
}

double Markowitz::largest_in(int column) {
  if (largest_[column] < 0) {
    double largest = 0;
    for (const Entry entry : columns_[column]) largest = std::max(largest, std::abs(entry.value));
    largest_[column] = largest;
  }
  return largest_[column];
}

Index Markowitz::markowitz_count(int row, int column) const {
  return Index{rows_.size(row) - 1} * (columns_.size(column) - 1);
}

void Markowitz::consider(const Element& element, const Pivoting& pivoting, Choice& best) {
  const Index fill = markowitz_count(element.row, element.column);
  const double size = std::abs(element.value);
  if (fill > best.fill || (fill == best.fill && size <= std::abs(best.pivot.value))) return;
  if (size < pivoting.smallest_pivot) return;
  const bool is_tested = fill > 0 || pivoting.chooses_rows;
  if (is_tested && size < pivoting.threshold * largest_in(element.column)) return;
  best = {element, fill};
}

// A value takes a search of its column, so only those that would fill less are looked up.
void Markowitz::consider_row(int row, const Pivoting& pivoting, Choice& best) {
  for (const int column : rows_[row]) {
    if (markowitz_count(row, column) >= best.fill) continue;
    consider({row, column, entry_in(columns_[column], row).value}, pivoting, best);
  }
}

// Its row is −1 if every entry is too small.
Element Markowitz::find_pivot(const Pivoting& pivoting, Index& work) {
  Choice best{{-1, -1, 0}, std::numeric_limits<Index>::max()};
  int searched = 0;
  // Lines shorter than `count` have been searched, so no other entry fills less than (count − 1)².
  const auto is_enough = [&](Index count) {
    work += 2 * count;
    if (best.pivot.row < 0) return false;
    return ++searched == kLinesSearched || best.fill <= (count - 1) * (count - 1);
  };

  // Where rows are chosen, many lines have no pivot. Each is set aside until it changes.
  const auto search = [&](CountLists& lists, int count, auto consider_line) {
    for (int line = lists.first(count); line >= 0;) {
      const int next = lists.next(line);
      consider_line(line);
      if (is_enough(count)) return true;
      if (best.pivot.row < 0 && pivoting.chooses_rows) lists.remove(line);
      line = next;
    }
    return false;
  };
  const auto consider_column = [&](int column) {
    for (const auto [row, value] : columns_[column]) consider({row, column, value}, pivoting, best);
  };

  const auto longest = static_cast<int>(std::max(row_names_.size(), column_names_.size()));
  for (int count = 1; count <= longest; ++count) {
    if (search(columns_by_count_, count, consider_column) ||
        search(rows_by_count_, count, [&](int row) { consider_row(row, pivoting, best); })) {
      break;
    }
  }
  return best.pivot;
}

void Markowitz::pivot_on(const Element& pivot, Lu& lu) {
  const int row_name = row_names_[pivot.row];
  const int column_name = column_names_[pivot.column];
  lu.pivots.push_back({row_name, column_name, pivot.value});
  entries_ -= columns_.size(pivot.column) + rows_.size(pivot.row) - 1;

  multipliers_.clear();
  for (const auto [row, value] : columns_[pivot.column]) {
    erase_from(rows_, row, pivot.column);
    if (row == pivot.row || std::abs(value) < kCancelled) continue;
    multiplier_of_[row] = value / pivot.value;
    multipliers_.push_back({row, multiplier_of_[row]});
    lu.lower.push_back({row_names_[row], column_name, multiplier_of_[row]});
  }

  pivot_row_.assign(rows_[pivot.row].begin(), rows_[pivot.row].end());
  for (const int column : pivot_row_) {
    Entry& entry = entry_in(columns_[column], pivot.row);
    const double value = entry.value;
    columns_.erase(column, entry);
    if (std::abs(value) >= kCancelled) {
      lu.upper.push_back({row_name, column_names_[column], value});
      if (!multipliers_.empty()) update_column(column, value);
    }
    lu.work += columns_.size(column) + std::ssize(multipliers_);
    largest_[column] = -1;
    columns_by_count_.file(column, columns_.size(column));
  }

  for (const Entry entry : columns_[pivot.column]) {
    multiplier_of_[entry.index] = 0;
    rows_by_count_.file(entry.index, rows_.size(entry.index));
  }
  rows_.clear(pivot.row);
  columns_.clear(pivot.column);
  rows_by_count_.remove(pivot.row);
  columns_by_count_.remove(pivot.column);
}

// column −= factor · multipliers. An entry that cancels stays, since finding it in its row is slow.
void Markowitz::update_column(int column, double factor) {
  const Index update = ++updates_;
  for (Entry& entry : columns_[column]) {
    entry.value -= factor * multiplier_of_[entry.index];
    met_in_[entry.index] = update;
  }
  for (const auto [row, multiplier] : multipliers_) {
    if (met_in_[row] == update) continue;
    columns_.push(column, {row, -factor * multiplier});
    rows_.push(row, column);
    ++entries_;
  }
}

// The shortest columns go first.
void Markowitz::finish_densely(double smallest_pivot, Lu& lu) {
  std::vector<int> names;
  std::vector<int> dense_row(row_names_.size());
  for (int row = 0; row < std::ssize(row_names_); ++row) {
    dense_row[row] = static_cast<int>(names.size());
    if (rows_.size(row) > 0) names.push_back(row_names_[row]);
  }
  const int height = static_cast<int>(names.size());
  DenseRemainder remainder(std::move(names), smallest_pivot, lu);
  for (int count = 1; count <= height; ++count) {
    for (int column = columns_by_count_.first(count); column >= 0;
         column = columns_by_count_.next(column)) {
      const std::span<double> entries = remainder.add_column(column_names_[column]);
      for (const auto [row, value] : columns_[column]) entries[dense_row[row]] = value;
    }
  }
  remainder.finish();
}

}  // namespace pivotry::lp::sparse
