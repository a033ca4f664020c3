// A sparse factor L·S·Lᵀ, with signs S, as the steps of both devices see it.
//
// The method is multifrontal. A front is a dense symmetric matrix, whose first columns become L's
// and whose others are an update for its parent. It is cut into square tiles, and a task makes one:
//
//     take the matrix's entries, and add the pieces of the children's updates
//     subtract L(row, p)·S·L(column, p)ᵀ for each earlier column of tiles p, once that is ready
//     eliminate the tile's own pivots
//
// So each entry has one writer and one order of sums, and the bits do not depend on the timing.
// Tasks are taken in an order in which each waits only for earlier ones.
//
// Duff and Reid, "The multifrontal solution of indefinite sparse symmetric linear equations", 1983.
#pragma once

#include <cstdint>

#include "core/block.hpp"

namespace pivotry::lp::barrier {

struct Front {
  [[nodiscard]] PIVOTRY_HOST_DEVICE int updated() const { return size - pivots; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double sign(int pivot) const {
    return pivot < negatives ? -1 : 1;
  }

  /// Its pivots are the unknowns from `first` on, and the negative ones come first.
  int first = 0;
  int pivots = 0;
  int negatives = 0;
  int size = 0;
  int parent = -1;
  /// Where its other rows start in the lists of those.
  int rows_at = 0;
  /// Where its columns of L and its update start. Both are column-major, with no gaps.
  Index factor_at = 0;
  Index update_at = 0;

  /// Where its rows of tiles start among all those.
  int tiles_at = 0;
  /// Its tasks, its children's, and those of the latter that are on the diagonal.
  int tasks = 0;
  int childrens_tasks = 0;
  int childrens_diagonals = 0;
  /// The front that last reads the memory of its update before that is written, or −1.
  int after = -1;
};

/// The part of a child's update that falls in one tile.
struct Piece {
  Index update_at = 0;
  int stride = 0;
  int rows_at = 0;
  int columns_at = 0;
  std::int16_t rows = 0;
  std::int16_t columns = 0;
};

struct Task {
  int front = 0;
  int row = 0;
  int column = 0;
  int pieces = 0;
  Index pieces_at = 0;
};

/// A task's rows and columns in its front.
struct Tile {
  PIVOTRY_HOST_DEVICE Tile(const Front& front, const Task& task, int width)
      : top(task.row * width),
        left(task.column * width),
        rows(within(front.size - top, width)),
        columns(within(front.size - left, width)),
        pivots(within(front.pivots - left, width)),
        earlier_pivots(within(left, front.pivots)) {}

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_diagonal() const { return top == left; }

  int top;
  int left;
  int rows;
  int columns;
  int pivots;
  int earlier_pivots;

 private:
  PIVOTRY_HOST_DEVICE static int within(int count, int most) {
    return count < 0 ? 0 : count < most ? count : most;
  }
};

/// A pivot that has kept no more than this of its diagonal entry is all rounding. Its row depends
/// on the earlier ones, so its column of L and its unknown become zero.
inline constexpr double kLeastPivotShare = 1e-15;

struct FactorView {
  [[nodiscard]] PIVOTRY_HOST_DEVICE double* column(const Front& front, int j) const {
    if (j < front.pivots) return factor + front.factor_at + Index{j} * front.size;
    return updates + front.update_at + Index{j - front.pivots} * front.updated() - front.pivots;
  }
  /// The unknown of a front's row.
  [[nodiscard]] PIVOTRY_HOST_DEVICE int unknown(const Front& front, int i) const {
    return i < front.pivots ? front.first + i : rows[front.rows_at + i - front.pivots];
  }

  /// Counts of finished tasks: a front's own, its children's, and those with pivots in a tile row.
  [[nodiscard]] PIVOTRY_HOST_DEVICE unsigned* finished(int front) const {
    return counters + kTicketWords + 2 * front;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE unsigned* arrived(int front) const {
    return finished(front) + 1;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE unsigned* ready(const Front& front, int row) const {
    return finished(front_count) + front.tiles_at + row;
  }
  /// The first counter gives out the tasks, and has a cache line to itself.
  static constexpr int kTicketWords = 32;

  int width = 0;
  int unknowns = 0;
  int front_count = 0;
  const Front* fronts = nullptr;
  /// For each row of an update: its unknown, and its place in a tile of the parent.
  int row_count = 0;
  const int* rows = nullptr;
  const std::uint8_t* places = nullptr;
  const Piece* pieces = nullptr;

  /// A substitution has the tasks on the diagonal, and then those with pivots again in reverse.
  /// A CPU thread takes a batch of small ones at a time.
  struct Tasks {
    const Task* tasks = nullptr;
    int count = 0;
    const int* batches = nullptr;
    int batch_count = 0;
  } factoring, forward, backward;

  /// The matrix's lower triangle, and then L with its diagonal inverted.
  double* factor = nullptr;
  Index factor_size = 0;
  double* updates = nullptr;
  /// L⁻¹·b, and after it the rows of its updates.
  double* scratch = nullptr;
  unsigned* counters = nullptr;
  Index counter_count = 0;
};

}  // namespace pivotry::lp::barrier
