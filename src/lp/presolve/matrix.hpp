// A sparse matrix that loses rows and columns, and takes the fill of an elimination.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lp/model/columns_view.hpp"

namespace pivotry::lp::presolve {

struct Entry {
  double value;
  int index;           ///< The line that crosses here.
  int cross_position;  ///< Where that line holds the same entry.
};

/// Its lines are numbered as the simplex method's variables are: the columns, and then the rows.
/// Each entry is held by both of its lines, in no order, and leaves them in constant time.
class Matrix {
 public:
  /// Throws MemoryError if there is no room.
  explicit Matrix(const ColumnsView& a);

  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int lines() const { return static_cast<int>(lines_.size()); }
  [[nodiscard]] bool is_row(int line) const { return line >= columns_; }
  [[nodiscard]] bool has(int line) const { return is_present_[line] != 0; }
  [[nodiscard]] Index lines_left() const { return lines_left_; }
  [[nodiscard]] Index entries_left() const { return entries_left_; }

  /// A line that is removed keeps the entries that it had then. eliminate() invalidates the span.
  [[nodiscard]] std::span<const Entry> operator[](int line) const {
    return {pool_.data() + lines_[line].start, static_cast<std::size_t>(lines_[line].size)};
  }
  [[nodiscard]] int size(int line) const { return lines_[line].size; }
  /// The line times a list with a number for every line. It is 0 if the terms cancel to within
  /// their rounding errors.
  [[nodiscard]] double product(int line, std::span<const double> v) const;

  void remove(int line);
  /// Removes the row and then the column, and subtracts column·row / pivot from the rest. Returns
  /// the number of entries that it read.
  Index eliminate(int row, int column, double pivot);

 private:
  struct Line {
    Index start = 0;
    int size = 0;
    int capacity = 0;
  };

  Entry& at(int line, int position) { return pool_[lines_[line].start + position]; }
  [[nodiscard]] Index entries_across(int line) const;
  void subtract(int target, double factor, int source);
  void insert(int line, int other, double value);
  void make_room(int line);
  void erase(int line, int position);

  int columns_;
  Index lines_left_;
  Index entries_left_ = 0;
  std::vector<Line> lines_;
  std::vector<std::uint8_t> is_present_;
  std::vector<Entry> pool_;
  std::vector<int> positions_;  // Scratch: where the target of subtract() holds each index.
};

}  // namespace pivotry::lp::presolve
