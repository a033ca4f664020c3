// A word for each row of a matrix, which tells the rows that are zero or equal.
#pragma once

#include <vector>

#include "gf2/grid/team.hpp"

namespace pivotry::gf2 {

/// The matrix times 64 fixed, random-looking vectors. So it does not matter which entries cancel,
/// or which process has them, and different rows collide with a chance of about 2⁻⁶⁴. Every process
/// calls it, with the entries of its own block.
[[nodiscard]] std::vector<Word> row_hashes(Team& team, const SparsePattern& a);

}  // namespace pivotry::gf2
