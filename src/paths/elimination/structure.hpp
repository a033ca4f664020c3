// Where elimination makes shortcuts: the pattern of the factors, which any weights share.
#pragma once

#include <span>
#include <vector>

#include "paths/elimination/order.hpp"

namespace pivotry::paths::elimination {

/// A step's column lists its heads, the later steps that it is joined to, in order. A supernode is
/// a run of steps in which each column is the last one without its first head, so they share one
/// list.
struct Structure {
  /// A supernode's first step, and the place of some step among its heads.
  struct Place {
    Vertex leader;
    Vertex place;
  };

  explicit Structure(const Order& order);

  [[nodiscard]] static double bytes(const Order& order);

  [[nodiscard]] std::span<const Vertex> heads_of(Vertex step) const {
    return std::span(heads).subspan(first_heads[step],
                                    first_entries[step + 1] - first_entries[step]);
  }
  /// The supernodes that have this step among their heads.
  [[nodiscard]] std::span<const Place> places_of(Vertex step) const {
    return {places.data() + first_places[step], places.data() + first_places[step + 1]};
  }

  /// For each step before the core, where its column starts among the factors' entries and in
  /// `heads`, and how many steps its supernode has from it on.
  std::vector<Index> first_entries = {0};
  std::vector<Index> first_heads;
  std::vector<Vertex> members;
  std::vector<Vertex> heads;

  std::vector<Index> first_places = {0};
  std::vector<Place> places;
};

}  // namespace pivotry::paths::elimination
