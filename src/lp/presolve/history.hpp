// The steps from which every reduction is made, as postsolve needs to know them. A row or column
// that is removed keeps its entries, bounds and cost in the Problem, so a step only names it.
#pragma once

#include <variant>
#include <vector>

#include "lp/presolve/numbers.hpp"

namespace pivotry::lp::presolve {

/// The row is removed, since it cannot bind.
struct DropRow {
  int row;
};

/// The row is removed, since it reaches this bound only with every column at a bound. The columns
/// are fixed next.
struct ForceRow {
  int row;
  Place side;
};

/// The row becomes an equation at this bound, since the columns imply the sign of its dual.
struct PinRow {
  int row;
  Place side;
};

/// The column is removed at this place, and the rows' bounds take its terms.
struct FixColumn {
  int column;
  Place place;
};

/// The column is removed at its place of rest. It costs nothing, and can satisfy all its rows by
/// moving in this direction, ±1. The rows are dropped next.
struct RelieveRows {
  int column;
  double direction;
};

/// Two variables that are tied by from_factor·from + to_factor·to = constant.
struct Tie {
  static constexpr int kNoRow = -1;

  int from;
  int to;
  double from_factor;
  double to_factor;
  /// The equation that ties two columns. A row is tied to a column or a row by its definition.
  int row = kNoRow;
};

/// The bounds of `from` pass to `to`. It is removed next.
struct PassBounds {
  Tie tie;
  bool gave_lower;
  bool gave_upper;
  bool left_fixed;
};

/// The equation is solved for the column, which needs no bounds, and both are removed.
struct Substitute {
  int row;
  int column;
  double pivot;
};

/// This multiple of an equation is subtracted from the objective.
struct ShiftCosts {
  int row;
  double multiple;
};

/// The column is removed, and `kept` stands for kept + ratio·column from now on. That is a parallel
/// column, or the only row that the column is in.
struct MergeColumn {
  int column;
  int kept;
  double ratio;
  Bounds kept_bounds;  ///< Before the step.
};

using Step = std::variant<DropRow, ForceRow, PinRow, FixColumn, RelieveRows, PassBounds, Substitute,
                          ShiftCosts, MergeColumn>;
using History = std::vector<Step>;

}  // namespace pivotry::lp::presolve
