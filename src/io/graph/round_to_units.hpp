// Finds the exact decimals that an answer from elsewhere stands for.
#pragma once

#include <optional>

#include "io/graph/weight_list.hpp"
#include "paths/graph/weights.hpp"

namespace pivotry::io {

/// `distances` as whole numbers of the unit 10^−places, gathered in `units`. Each must be such a
/// number, or the nearest float to one, or so near one that `terms` rounded sums explain the
/// difference and could not explain a whole unit. Otherwise there is nothing.
[[nodiscard]] std::optional<Weights> round_to_units(const Weights& distances, int places,
                                                    Index terms, WeightList units);

}  // namespace pivotry::io
