// The tasks of a factorisation and of a substitution, in the order in which they are taken.
#pragma once

#include <vector>

#include "lp/barrier/cholesky/fronts.hpp"

namespace pivotry::lp::barrier {

struct Schedule {
  struct Tasks {
    std::vector<Task> tasks;
    /// Where each batch starts, and then their end.
    std::vector<int> batches;
  };

  /// For tiles of this side, which is at most 256.
  Schedule(const Fronts& given, int tile_width);

  int width;
  std::vector<Front> fronts;
  std::vector<std::uint8_t> places;
  std::vector<Piece> pieces;
  Tasks factoring;
  Tasks forward;
  Tasks backward;
  int tile_rows = 0;
  Index update_size = 0;

 private:
  [[nodiscard]] int tiles_of(int count) const { return (count + width - 1) / width; }
  void find_levels();
  [[nodiscard]] int level_of(const Task& task) const;
  void place_updates();
  void list_tasks(const Fronts& given);
  void batch(Tasks& list, bool is_factoring) const;

  /// Of each front's first column of tiles. A root's last has level 0, and the others less.
  std::vector<int> levels_;
};

}  // namespace pivotry::lp::barrier
