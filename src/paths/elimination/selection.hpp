// The steps that a query needs: those above its lanes, those above its ends, and the core.
//
// Delling, Goldberg and Werneck, "Faster batched shortest paths in road networks", 2011.
#pragma once

#include <span>
#include <vector>

#include "paths/elimination/run.hpp"
#include "paths/elimination/structure.hpp"

namespace pivotry::paths::elimination {

/// The steps before the core that lie above any of the vertices, from the last.
[[nodiscard]] std::vector<Vertex> steps_above(const Order& order, std::span<const Vertex> vertices);

struct Selection {
  Selection(const Order& order, const Structure& structure, std::span<const Vertex> lanes,
            std::span<const Vertex> ends, int longest_run);

  /// Sorts the descent by depth, so that the runs of a level can be taken at once.
  void divide_into_levels(const Order& order);

  /// For each step that is needed, its row of a batch's scratch. They are in the order of the
  /// steps.
  std::vector<Vertex> slots;
  Vertex slot_count = 0;
  /// The steps before the core that lie above an end, each after its heads.
  std::vector<Run> descent;
  /// Where each level of the descent starts, and where the last ends.
  std::vector<Index> levels;
  /// The places in the core that the descent or an end reads.
  std::vector<Vertex> wanted_core;
  std::vector<Vertex> end_slots;
};

}  // namespace pivotry::paths::elimination
