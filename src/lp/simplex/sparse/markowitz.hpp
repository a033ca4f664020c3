// Elimination by Markowitz's rule with threshold pivoting.
//
// Markowitz, "The elimination form of the inverse and its application to linear programming", 1957.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "lp/simplex/sparse/lines.hpp"
#include "lp/simplex/sparse/lu.hpp"

namespace pivotry::lp::sparse {

/// The rows, or the columns, in a linked list for each count of entries.
class CountLists {
 public:
  void reset(int lines, int largest_count) {
    lines_ = lines;
    links_.resize(lines + largest_count + 1);
    for (int node = 0; node < std::ssize(links_); ++node) links_[node] = {node, node};
  }

  /// Moves the line to the front of that count's list.
  void file(int line, int count) {
    remove(line);
    const int head = lines_ + count;
    links_[line] = {head, links_[head].next};
    links_[links_[head].next].previous = line;
    links_[head].next = line;
  }

  void remove(int line) {
    const auto [previous, next] = std::exchange(links_[line], {line, line});
    links_[previous].next = next;
    links_[next].previous = previous;
  }

  [[nodiscard]] int first(int count) const { return next(lines_ + count); }
  /// −1 after the last.
  [[nodiscard]] int next(int line) const {
    return links_[line].next < lines_ ? links_[line].next : -1;
  }

 private:
  struct Link {
    int previous;
    int next;
  };

  int lines_ = 0;
  std::vector<Link> links_;  // The lines, and then the head of each circular list.
};

/// Each pivot is the stable entry, among those of a few of the shortest lines, whose other entries
/// in its row and its column have the least product. What is left once it has filled in is dense.
class Markowitz {
 public:
  explicit Markowitz(RequireRoom require_room) : require_room_(std::move(require_room)) {}

  /// Starts a matrix of the rows and columns whose counts of entries are positive.
  void reset(std::span<const int> row_counts, std::span<const int> column_counts);
  void add(const Element& element);
  /// Adds the matrix's pivots and entries to `lu`.
  void eliminate(const Pivoting& pivoting, Lu& lu);

 private:
  struct Choice {
    Element pivot;
    Index fill;
  };

  [[nodiscard]] Index markowitz_count(int row, int column) const;
  void consider(const Element& element, const Pivoting& pivoting, Choice& best);
  void consider_row(int row, const Pivoting& pivoting, Choice& best);
  [[nodiscard]] Element find_pivot(const Pivoting& pivoting, Index& work);
  [[nodiscard]] double largest_in(int column);
  void pivot_on(const Element& pivot, Lu& lu);
  void update_column(int column, double factor);
  void finish_densely(double smallest_pivot, Lu& lu);

  RequireRoom require_room_;
  /// Lines have numbers of their own here, which these turn into the caller's.
  std::vector<int> row_names_;
  std::vector<int> column_names_;
  std::vector<int> row_numbers_;
  std::vector<int> column_numbers_;

  Lines<Entry> columns_;
  Lines<int> rows_;
  Index entries_ = 0;
  CountLists columns_by_count_;
  CountLists rows_by_count_;
  /// Of each column, in size, or negative if it has changed since that was found.
  std::vector<double> largest_;

  /// The pivot column's multipliers, as a list and by row. Each row has the number of the last
  /// update whose column held it.
  std::vector<Entry> multipliers_;
  std::vector<double> multiplier_of_;
  std::vector<Index> met_in_;
  Index updates_ = 0;
  std::vector<int> pivot_row_;
};

}  // namespace pivotry::lp::sparse
