// The memory of a sparse Cholesky factor on a device.
#pragma once

#include "lp/barrier/cholesky/schedule.hpp"
#include "lp/barrier/resident.hpp"

namespace pivotry::lp::barrier {

[[nodiscard]] inline double factor_bytes(const Fronts& fronts, const Schedule& schedule) {
  return 8 * static_cast<double>(fronts.factor_size + schedule.update_size) +
         static_cast<double>(sizeof(Piece) * schedule.pieces.size() + 13 * fronts.rows.size() +
                             3 * sizeof(Task) * schedule.factoring.tasks.size());
}

[[nodiscard]] inline FactorView make_factor(Resident& memory, const Fronts& fronts,
                                            const Schedule& schedule) {
  const auto copy = [&](const Schedule::Tasks& list) {
    return FactorView::Tasks{memory.copy(list.tasks), static_cast<int>(list.tasks.size()),
                             memory.copy(list.batches), static_cast<int>(list.batches.size()) - 1};
  };
  const Index counters =
      FactorView::kTicketWords + 2 * std::ssize(schedule.fronts) + schedule.tile_rows;
  return {.width = schedule.width,
          .unknowns = static_cast<int>(fronts.vertices.size()),
          .front_count = static_cast<int>(schedule.fronts.size()),
          .fronts = memory.copy(schedule.fronts),
          .row_count = static_cast<int>(fronts.rows.size()),
          .rows = memory.copy(fronts.rows),
          .places = memory.copy(schedule.places),
          .pieces = memory.copy(schedule.pieces),
          .factoring = copy(schedule.factoring),
          .forward = copy(schedule.forward),
          .backward = copy(schedule.backward),
          .factor = memory.allocate<double>(fronts.factor_size),
          .factor_size = fronts.factor_size,
          .updates = memory.allocate<double>(schedule.update_size),
          .scratch = memory.allocate<double>(std::ssize(fronts.vertices) + std::ssize(fronts.rows)),
          .counters = memory.allocate<unsigned>(counters),
          .counter_count = counters};
}

}  // namespace pivotry::lp::barrier
