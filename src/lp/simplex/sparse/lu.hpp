// What sparse elimination is asked for, and what it finds.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "pivotry/view.hpp"

namespace pivotry::lp::sparse {

struct Pivoting {
  /// A pivot that changes other entries is at least this share of its column's largest.
  double threshold = 0.1;
  /// A column with nothing as large left depends on the others.
  double smallest_pivot = 1e-11;
  /// Where rows are being chosen, the threshold also holds for a pivot that changes nothing.
  bool chooses_rows = false;
  /// Elimination ends early, and without the remaining pivots, rather than pass this.
  Index most_work = std::numeric_limits<Index>::max();
};

/// Elimination takes an entry below this for the zero that it would be without rounding.
inline constexpr double kCancelled = 1e-15;

/// Throws MemoryError unless factors of so many entries fit.
using RequireRoom = std::function<void(double entries)>;

struct Element {
  int row;
  int column;
  double value;
};

/// B = L·U once the rows and the columns are in the order of the pivots. All are numbered as in B.
struct Lu {
  /// U's diagonal. L's is 1.
  std::vector<Element> pivots;
  std::vector<Element> lower;
  std::vector<Element> upper;
  /// The entries that the nucleus visited, as a measure of time that repeats from run to run.
  Index work = 0;
};

}  // namespace pivotry::lp::sparse
