#include "lp/presolve/matrix.hpp"

#include <algorithm>
#include <utility>

#include "lp/presolve/numbers.hpp"

namespace pivotry::lp::presolve {

Matrix::Matrix(const ColumnsView& a) : columns_(a.columns), lines_left_(a.columns + a.rows) {
  lines_.resize(lines_left_);
  is_present_.resize(lines_left_, 1);
  positions_.resize(lines_left_);
  for (int j = 0; j < columns_; ++j) {
    lines_[j].capacity = static_cast<int>(a.start(j + 1) - a.start(j));
    a.for_each(j, [&](int i, double /*value*/) { ++lines_[columns_ + i].capacity; });
  }
  Index end = 0;
  for (Line& line : lines_) line.start = std::exchange(end, end + line.capacity);
  pool_.reserve(2 * end);
  pool_.resize(end);
  for (int j = 0; j < columns_; ++j) {
    a.for_each(j, [&](int i, double value) {
      if (value != 0) insert(j, columns_ + i, value);
    });
  }
}

double Matrix::product(int line, std::span<const double> v) const {
  long double sum = 0;
  double terms = 0;
  for (const Entry& entry : (*this)[line]) {
    sum += static_cast<long double>(entry.value) * v[entry.index];
    terms += std::abs(entry.value * v[entry.index]);
  }
  return std::abs(sum) < std::numeric_limits<double>::epsilon() * terms ? 0
                                                                        : static_cast<double>(sum);
}

void Matrix::remove(int line) {
  for (const Entry& entry : (*this)[line]) erase(entry.index, entry.cross_position);
  is_present_[line] = 0;
  --lines_left_;
  entries_left_ -= size(line);
}

Index Matrix::eliminate(int row, int column, double pivot) {
  remove(row);
  remove(column);
  // The update goes by columns or by rows, whichever are shorter.
  const Index by_columns = entries_across(row);
  const Index by_rows = entries_across(column);
  const auto [targets, source] =
      by_columns < by_rows ? std::pair(row, column) : std::pair(column, row);
  for (int position = 0; position < size(targets); ++position) {
    const Entry target = at(targets, position);
    if (has(target.index)) subtract(target.index, target.value / pivot, source);
  }
  return std::min(by_columns, by_rows) + Index{size(row)} * size(column);
}

Index Matrix::entries_across(int line) const {
  Index count = 0;
  for (const Entry& entry : (*this)[line]) count += size(entry.index);
  return count;
}

// Old positions are not cleared. One counts only if the target holds that index there.
void Matrix::subtract(int target, double factor, int source) {
  for (int position = 0; const Entry& entry : (*this)[target]) positions_[entry.index] = position++;
  for (int next = 0; next < size(source); ++next) {
    const Entry term = at(source, next);
    if (!has(term.index)) continue;
    const int position = positions_[term.index];
    if (position >= size(target) || at(target, position).index != term.index) {
      make_room(target);
      make_room(term.index);
      insert(target, term.index, -factor * term.value);
      continue;
    }
    Entry& entry = at(target, position);
    entry.value = at(entry.index, entry.cross_position).value =
        difference(entry.value, factor * term.value);
    if (entry.value != 0) continue;
    positions_[at(target, size(target) - 1).index] = position;
    erase(entry.index, entry.cross_position);
    erase(target, position);
    --entries_left_;
  }
}

void Matrix::insert(int line, int other, double value) {
  const int here = lines_[line].size++;
  const int there = lines_[other].size++;
  at(line, here) = {value, other, there};
  at(other, there) = {value, line, here};
  ++entries_left_;
}

// A full line moves to the end of the pool, and doubles.
void Matrix::make_room(int line) {
  Line& place = lines_[line];
  if (place.size < place.capacity) return;
  const Index end = std::ssize(pool_);
  place.capacity = 2 * place.size + 2;
  pool_.resize(end + place.capacity);
  std::copy_n(pool_.begin() + std::exchange(place.start, end), place.size, pool_.begin() + end);
}

// The last entry fills the gap.
void Matrix::erase(int line, int position) {
  const int last = --lines_[line].size;
  if (position == last) return;
  const Entry moved = at(line, position) = at(line, last);
  at(moved.index, moved.cross_position).cross_position = position;
}

}  // namespace pivotry::lp::presolve
